"""The parts of the Python API that work on the library. `api.py` names what is public."""
