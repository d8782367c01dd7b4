"""PyOpenGL, and its contexts: a window's, or one with no window from EGL."""

from __future__ import annotations

import ctypes
import functools
import importlib
import itertools
import os
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from limner.errors import DeviceError

_FIX = "use the cpu device, or install EGL (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri)"
_PLATFORM_DEVICE, _PLATFORM_SURFACELESS = 0x313F, 0x31DD
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_ERROR_KINDS = 8  # A lost context may report itself for ever.


def _import_opengl() -> tuple[Any, Any]:
    """PyOpenGL reads its platform from the environment once, on import. Child processes should not inherit it.

    macOS and Windows have no EGL, so there only a window can give a context.
    """
    has_egl = sys.platform not in ("darwin", "win32")
    choosing = has_egl and "PYOPENGL_PLATFORM" not in os.environ
    if choosing:
        os.environ["PYOPENGL_PLATFORM"] = "egl"
    try:
        import OpenGL

        if "OpenGL.GL" not in sys.modules:  # Else it is too late, and a call that fails raises `GLError`.
            OpenGL.ERROR_CHECKING = False
        return importlib.import_module("OpenGL.EGL") if has_egl else None, importlib.import_module("OpenGL.GL")
    except (ImportError, AttributeError, OSError) as error:
        raise DeviceError(f"the gl device needs EGL and OpenGL, which did not load ({error})", fix=_FIX) from None
    finally:
        if choosing:
            del os.environ["PYOPENGL_PLATFORM"]


egl, gl = _import_opengl()
_PROCESS = os.getpid()  # A forked child lacks the driver's threads, and would wait for them for ever.


def _refuse_after_fork() -> None:
    if os.getpid() != _PROCESS:
        fix = "use the cpu device, or start the process with multiprocessing.get_context('spawn')"
        raise DeviceError("the gl device does not work in a process forked from one that had opened it", fix=fix)


def _destroy(display: Any, context: Any) -> None:
    if os.getpid() == _PROCESS:
        egl.eglDestroyContext(display, context)


def _client_extensions() -> list[bytes]:
    with suppress(gl.GLError):  # EGL 1.4 need not have the list.
        return bytes(egl.eglQueryString(egl.EGL_NO_DISPLAY, egl.EGL_EXTENSIONS) or b"").split()
    return []


def _extension(name: str, offered_by: set[bytes], result: Any, *parameters: Any) -> Any:
    """An address alone proves nothing: EGL may give one for any name."""
    address = offered_by.intersection(_client_extensions()) and egl.eglGetProcAddress(name.encode())
    return address and ctypes.CFUNCTYPE(result, *parameters)(ctypes.cast(address, ctypes.c_void_p).value or 0)


def take_error() -> int:
    """The first error since the last call, or 0. A driver may keep a flag for each kind, and all are cleared."""
    flags = list(itertools.islice(iter(gl.glGetError, 0), _ERROR_KINDS))
    return flags[0] if flags else 0


@functools.cache
def direct(name: str, integers: int, pointer_at: int) -> Callable[..., None]:
    """A function of some integers and one pointer, without the conversions that are most of a call's cost in PyOpenGL.

    The pointer is bytes or an address. A context must be current.
    """
    function = getattr(gl, name).wrappedOperation
    address = ctypes.cast(function.load() if hasattr(function, "load") else function, ctypes.c_void_p).value
    parameters: list[Any] = [ctypes.c_int] * integers
    parameters.insert(pointer_at, ctypes.c_void_p)
    return ctypes.CFUNCTYPE(None, *parameters)(address or 0)


def _listed(**attributes: int) -> Any:
    numbers = [number for name, value in attributes.items() for number in (getattr(egl, f"EGL_{name}"), value)]
    return (egl.EGLint * (len(numbers) + 1))(*numbers, egl.EGL_NONE)


def _displays() -> Iterator[Any]:
    """Each GPU's, then those that Mesa offers without one. An EGL that has no platforms has one display."""
    pointer, listing = ctypes.c_void_p, {b"EGL_EXT_device_base", b"EGL_EXT_device_enumeration"}
    display_of = _extension(
        "eglGetPlatformDisplayEXT", {b"EGL_EXT_platform_base"}, egl.EGLDisplay, ctypes.c_uint, pointer, pointer
    )
    list_devices = _extension("eglQueryDevicesEXT", listing, ctypes.c_uint, ctypes.c_int, pointer, pointer)
    devices, count = (pointer * 32)(), ctypes.c_int(0)
    if display_of and list_devices and list_devices(len(devices), devices, ctypes.byref(count)):
        for device in devices[: count.value]:
            yield display_of(_PLATFORM_DEVICE, device, None)
    yield display_of(_PLATFORM_SURFACELESS, None, None) if display_of else egl.eglGetDisplay(egl.EGL_DEFAULT_DISPLAY)


class Context:
    """Current on a thread only between `make_current` and `release`, so that any thread may use it in turn."""

    def __init__(self, hardware_only: bool = False) -> None:
        if egl is None:
            raise DeviceError("on this system the gl device needs a window", fix="use the cpu device")
        _refuse_after_fork()
        for self._display in _displays():
            with suppress(gl.GLError, DeviceError):  # Not every display's contexts can be current with no surface.
                if self._open():
                    if not (hardware_only and self.is_software):
                        return
                    self.close()
        raise DeviceError(f"EGL offers no OpenGL 3.3 context{' on a GPU' * hardware_only}", fix=_FIX)

    def _open(self) -> bool:
        if not (self._display and egl.eglInitialize(self._display, None, None)):
            return False
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        # Nothing is drawn to a surface, but only an extension lets a context do without a configuration.
        config, count = egl.EGLConfig(), egl.EGLint()
        kind = _listed(RENDERABLE_TYPE=egl.EGL_OPENGL_BIT, SURFACE_TYPE=egl.EGL_PBUFFER_BIT)
        egl.eglChooseConfig(self._display, kind, ctypes.pointer(config), 1, ctypes.pointer(count))
        core = egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
        version = _listed(CONTEXT_MAJOR_VERSION=3, CONTEXT_MINOR_VERSION=3, CONTEXT_OPENGL_PROFILE_MASK=core)
        self._context = egl.eglCreateContext(self._display, config, egl.EGL_NO_CONTEXT, version)
        if not self._context:
            return False
        # The display stays open, since other contexts may share it.
        self._destroy = weakref.finalize(self, _destroy, self._display, self._context)
        self._destroy.atexit = False
        self.make_current()
        self._identify()
        self.release()
        return True

    def make_current(self) -> None:
        _refuse_after_fork()
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        before = self._display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, egl.EGL_NO_CONTEXT
        if other := egl.eglGetCurrentContext():  # A window's or another library's, which `release` gives back.
            before = egl.eglGetCurrentDisplay(), *map(egl.eglGetCurrentSurface, (egl.EGL_DRAW, egl.EGL_READ)), other
        with suppress(gl.GLError):
            if egl.eglMakeCurrent(self._display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, self._context):
                self._before = before
                return
        raise DeviceError("the gl device is in use on another thread, or was lost", fix="give each thread its own")

    def release(self) -> None:
        egl.eglMakeCurrent(*self._before)

    def close(self) -> None:
        self._destroy()

    def _identify(self) -> None:
        """Of the context that is current."""
        self.renderer: str = gl.glGetString(gl.GL_RENDERER).decode()
        self.version: str = gl.glGetString(gl.GL_VERSION).decode()
        self.is_software = any(name in self.renderer.lower() for name in _SOFTWARE)


class HostedContext(Context):
    """The one that a window library has made current on this thread. It stays so, and is the library's to close."""

    def __init__(self) -> None:
        if not gl.glGetString(gl.GL_VERSION):
            raise DeviceError("the window has no OpenGL context that PyOpenGL can reach", fix="use the cpu device")
        self._identify()

    def make_current(self) -> None:
        pass

    def release(self) -> None:
        pass

    def close(self) -> None:
        pass
