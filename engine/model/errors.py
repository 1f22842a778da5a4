"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something the user can put right. The message says what, in words fit to show them."""
