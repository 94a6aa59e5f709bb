"""Accounts and access lists, for which Python has no calls on Windows."""

import ctypes
import sys
from ctypes import byref, c_void_p, c_wchar_p, wintypes
from functools import cache
from pathlib import Path

assert sys.platform == "win32"

_security = ctypes.WinDLL("advapi32", use_last_error=True)
_OWNER, _ACCESS_LIST, _TOKEN_QUERY, _TOKEN_USER, _SDDL_REVISION = 1, 4, 8, 1, 1
# It owns what an elevated program makes.
_ADMINISTRATORS = "S-1-5-32-544"
_LARGEST_ANSWER = 2**16 + 1024


def profile_folder() -> Path:
    """The account's own, whatever USERPROFILE says."""
    name = ctypes.create_unicode_buffer(_LARGEST_ANSWER)
    ctypes.WinDLL("userenv").GetUserProfileDirectoryW(_token(), name, byref(wintypes.DWORD(len(name))))
    return Path(name.value)


def is_own(path: Path) -> bool:
    descriptor, owner = _read(_security.GetFileSecurityW, str(path), _OWNER), c_void_p()
    _check(_security.GetSecurityDescriptorOwner(descriptor, byref(owner), byref(wintypes.BOOL())))
    return _account_id(owner) in (_user(), _ADMINISTRATORS)


def close_to_others(path: Path) -> None:
    """Only the user and the system get in. It inherits nothing, and what is made inside inherits this."""
    _check(_security.SetFileSecurityW(str(path), _ACCESS_LIST, _owner_only()))


def copy_access(source: Path, target: Path) -> None:
    wanted, found = (_read(_security.GetFileSecurityW, str(path), _ACCESS_LIST) for path in (source, target))
    if wanted.raw != found.raw:  # A share can let its users write files, but not set their access.
        _check(_security.SetFileSecurityW(str(target), _ACCESS_LIST, wanted))


@cache
def _owner_only() -> c_void_p:
    descriptor, rules = c_void_p(), f"D:P(A;OICI;FA;;;{_user()})(A;OICI;FA;;;SY)"
    convert = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _check(convert(rules, _SDDL_REVISION, byref(descriptor), None))
    return descriptor


@cache
def _token() -> c_void_p:
    token, this_process = c_void_p(), c_void_p(-1)
    _check(_security.OpenProcessToken(this_process, _TOKEN_QUERY, byref(token)))
    return token


@cache
def _user() -> str:
    return _account_id(c_void_p.from_buffer(_read(_security.GetTokenInformation, _token(), _TOKEN_USER)))


def _account_id(account: c_void_p) -> str:
    text = c_wchar_p()
    _check(_security.ConvertSidToStringSidW(account, byref(text)))
    name = text.value or ""
    ctypes.windll.kernel32.LocalFree(text)
    return name


def _read(function: "ctypes._NamedFuncPointer", *arguments: object) -> "ctypes.Array[ctypes.c_char]":
    answer = ctypes.create_string_buffer(_LARGEST_ANSWER)
    _check(function(*arguments, answer, len(answer), byref(wintypes.DWORD())))
    return answer


def _check(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
