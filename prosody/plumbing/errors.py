"""The one exception that users are meant to see."""


class ProsodyError(Exception):
    """Bad input or set-up. The message names the cause and, where there is one, the remedy."""


def at_line(source: object, line: int, problem: str) -> ProsodyError:
    return ProsodyError(f"{source}, line {line}: {problem}")


def system_problem(error: OSError) -> str:
    """The file and what the system says of it, without the error's number."""
    return ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
