"""The one error that users are meant to see."""


# Not a ValueError, which pydantic would wrap in a message of its own.
class InputError(Exception):
    """Something the user can put right. The message says what, in words fit to show them."""
