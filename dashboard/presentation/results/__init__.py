"""How the students did."""
