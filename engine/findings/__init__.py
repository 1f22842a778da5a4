"""What is worth a look, with one small module for each kind of finding."""
