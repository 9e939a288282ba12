"""The arithmetic units, one to a file, all behind the contract in `contract.py`."""
