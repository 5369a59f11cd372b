"""Text from people's files, which Python can hold even where no file or page can."""

lazy from bs4.dammit import UnicodeDammit


def decoded(data: bytes, code_page: str = "windows-1252") -> tuple[str, str, bytes]:
    """The text, its encoding and its byte-order mark. With no mark, UTF-8 is tried first."""
    read = UnicodeDammit(data, user_encodings=["utf-8", code_page, "latin-1"])
    mark = data.removesuffix(read.markup)
    return read.unicode_markup or "", read.original_encoding or "utf-8", mark


def valid_utf8(text: str) -> str:
    """The text with a question mark for each lone surrogate, which UTF-8 cannot encode."""
    return text.encode(errors="replace").decode()


def waits_for_you(test: str) -> str:
    """How the note on a test in doubt begins. Stored notes are known by it."""
    return f"{test} waits for you."


def cannot_show(what: str) -> str:
    """What stands in for an output that only a live notebook can display."""
    return f"[{what} belongs here, but this page cannot show it. Run the notebook to see it.]"
