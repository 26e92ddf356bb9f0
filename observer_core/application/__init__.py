"""What the program does, apart from how it is shown. The window, the commands and the Python API all call this.

Read `life.py` for the states of a session, then `sessions.py` for what moves it between them.
"""
