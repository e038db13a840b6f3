"""The league's tables and seasons, as every other package names them."""
