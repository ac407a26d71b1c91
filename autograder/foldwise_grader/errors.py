"""The error that commands report without a traceback."""


class FoldwiseError(Exception):
    """Something the user can put right. The message gives the cause and the way forward."""
