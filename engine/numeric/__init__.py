"""Arrays, sampling and false-discovery control: helpers that know nothing of courses."""
