"""One module for each part of the table. bench.py names them."""
