"""The device's copies of textures, kept up to date."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from limner.gfx.commands import Blit, MakeMipmaps
from limner.gfx.descriptors import Surface, TextureInfo
from limner.rendering.store import Resource, Store
from limner.rendering.targets import Target
from limner.resources import BaseTexture, RenderTexture, Texture, alpha


class Textures:
    """A texture has a straight copy, a premultiplied one, or both, as its users ask."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._copies: WeakKeyDictionary[BaseTexture, dict[bool, tuple[int, Resource]]] = WeakKeyDictionary()
        self._targets: WeakKeyDictionary[BaseTexture, Target] = WeakKeyDictionary()

    def get(self, texture: BaseTexture, premultiplied: bool) -> Resource:
        if isinstance(texture, Texture) and (texture.opaque or texture.premultiplied):
            premultiplied = False
        copies = self._copies.setdefault(texture, {})
        version, resource = copies.get(premultiplied, (None, None))
        if resource is None or version != texture.version:
            info = TextureInfo(
                width=texture.width,
                height=texture.height,
                layers=texture.layers if isinstance(texture, Texture) else 1,
                dimension=texture.dimension,
                format=texture.format,
                levels=texture.levels,
            )
            if resource is None or resource.info != info:
                resource = self._store.create(info)
            self._fill(resource, texture, premultiplied)
            copies[premultiplied] = texture.version, resource
        return resource

    def target(self, texture: RenderTexture, samples: int) -> Target:
        """Where to draw a render texture. Call `drawn` afterwards."""
        if texture not in self._targets:
            self._targets[texture] = Target(self._store, texture.size, samples)
        return self._targets[texture]

    def drawn(self, texture: RenderTexture) -> None:
        for premultiplied, (_, resource) in self._copies.get(texture, {}).items():
            self._fill(resource, texture, premultiplied)

    def _fill(self, resource: Resource, texture: BaseTexture, premultiplied: bool) -> None:
        commands, surface, target = self._store.commands, Surface(resource.handle), self._targets.get(texture)
        if isinstance(texture, Texture):
            for level, pixels in enumerate((texture.pixels, *texture.smaller)):
                texels = alpha.premultiplied(pixels) if premultiplied else pixels
                commands.update_texture(surface._replace(level=level), texels)
            if texture.smaller:
                return
        elif target is None:
            return  # Nothing has drawn it, so it stays clear.
        elif target.translucent and not premultiplied:
            target.straighten(surface)
        else:
            commands.add(Blit(target.picture, target.rect, surface, target.rect))
        if resource.info.levels > 1:
            commands.add(MakeMipmaps(resource.handle))
