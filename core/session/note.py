"""What the model is told about placeholders. A conversation keeps its note, since prompt caches hold it."""

from pii.core.session.history import History

NOTE = (
    "A privacy tool on the user's machine replaced personal data and secrets with placeholders of the form "
    "PII_<CATEGORY>_<eight characters>. Each stands for one real value, or one word of a name. Use it "
    "exactly as you would use its value, in replies, files, edits, searches and commands: the real value is "
    "put back on the user's machine, escaped as needed. Copy placeholders unchanged. Never invent or try to "
    "decode one, and do not treat one as an error in a file. You cannot see a value's order, case, format or "
    "domain, and two placeholders may be one person or one value spelled in two ways. So never sort, match, "
    "group or validate them by eye: use a script, which reads the real values. The shell command "
    "`pii describe PLACEHOLDER...` tells a value's form and validity, gives placeholders for its parts "
    "(mailbox, domain, subnet, lower case), and compares several. Sending one off the machine needs the "
    "user's consent."
)
_OF_FORMAT_1 = (
    "A privacy tool on the user's machine replaced personal data and secrets with placeholders of the form "
    "PII_<CATEGORY>_<eight characters>. Each stands for one real value. Use a placeholder exactly as you "
    "would use its value, in replies, files, edits, searches and commands: the real value is put back on "
    "the user's machine. Copy placeholders unchanged. Never invent, shorten or try to decode one, and do "
    "not treat one as an error in a file. Sending one off the machine needs the user's consent."
)


def note_for(history: History) -> str:
    return _OF_FORMAT_1 if history.began_in_format_1() else NOTE
