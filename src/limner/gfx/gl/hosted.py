"""The device on a context that a window library has made."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from limner.gfx.commands import CommandList
from limner.gfx.descriptors import Surface
from limner.gfx.gl.context import HostedContext, gl
from limner.gfx.gl.device import GLDevice
from limner.gfx.gl.textures import ALL_CHANNELS


class HostedDevice(GLDevice):
    """It takes the context that is current on this thread, which must stay so."""

    def __init__(self) -> None:
        super().__init__(context=HostedContext())

    def submit(self, commands: CommandList) -> list[NDArray[Any]]:
        # pygame moves the viewport when its window is resized, so the first draw must set it whatever it was before.
        self._state.set(gl.glViewport, 0, 0, 0, 0)
        return super().submit(commands)

    def show(self, picture: Surface) -> None:
        """Copy a picture of the window's size to its back buffer."""
        layer = self._layer(picture)
        self._textures.bind([layer], gl.GL_READ_FRAMEBUFFER)
        self._state.set(gl.glBindFramebuffer, gl.GL_DRAW_FRAMEBUFFER, 0, indexed=True)
        self._state.set(gl.glScissor, *layer.whole)
        self._state.write_masks([ALL_CHANNELS], True, (0xFF, 0xFF))
        gl.glBlitFramebuffer(*layer.whole, *layer.whole, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
