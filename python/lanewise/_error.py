class Error(Exception):
    """A failure, with its cause in words and a stable `code` such as "compile_error"."""

    __module__ = "lanewise"

    def __init__(self, message: str, code: str = "bad_arguments") -> None:
        super().__init__(message)
        self.code = code
