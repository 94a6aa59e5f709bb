from tests.installer.machine import machine

__all__ = ["machine"]
