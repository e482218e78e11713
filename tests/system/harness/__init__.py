"""What the system tests share. None of it uses the product's code, only its command line."""
