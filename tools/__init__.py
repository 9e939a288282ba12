"""What make.py runs. It works before set-up, so it uses the standard library alone."""
