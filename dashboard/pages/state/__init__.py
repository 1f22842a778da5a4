"""What a visitor has chosen, and what a redraw is made from."""
