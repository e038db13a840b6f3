"""How large lineup interactions must be before a network finds them."""
