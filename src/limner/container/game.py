"""Where a game starts: its files, and the page or script among them."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

from limner.container.files import Files, Folder
from limner.container.text import decode_text
from limner.errors import AssetError, Source, UsageError
from limner.resources.files import PathLike, reading
from limner.resources.game_names import INDEXES, PAGES, SCRIPTS, SUFFIXES, WECHAT_CONFIG, WECHAT_ENTRY
from limner.resources.json_file import parse_json

PAGE_SIZE, PHONE_SIZE = (800, 600), (375, 667)
_PLAYABLE = re.compile(rb"<canvas|<script[^>]*\s(src|type=.?module)|getContext|\beval\(", re.IGNORECASE)


class Game(NamedTuple):
    files: Files
    entry: str
    kind: Literal["page", "script", "wechat"]

    @property
    def window(self) -> tuple[int, int]:
        """The size that suits it, in CSS pixels."""
        if self.kind != "wechat":
            return PAGE_SIZE
        landscape = str(wechat_config(self.files).get("deviceOrientation")).startswith("landscape")
        return PHONE_SIZE[::-1] if landscape else PHONE_SIZE


def wechat_config(files: Files) -> dict[str, Any]:
    name = files.name(WECHAT_CONFIG)
    with reading(name):
        text = decode_text(files.read(WECHAT_CONFIG))
    config = parse_json(Source(name, text)) if text.strip() else {}
    if not isinstance(config, dict):
        raise AssetError(f"{name}: it must hold an object", fix="{} is enough")
    return config


def holds_game(folder: Path) -> bool:
    """A folder of shaders may hold a page about them, but that has no canvas, and no script file or packed script."""
    files = Folder(folder)
    try:
        pages = (files.read(name).replace(b"\0", b"") for name in INDEXES if files.is_file(name))
        return _is_wechat(files) or any(map(_PLAYABLE.search, pages))
    except OSError:
        return False


def open_game(source: PathLike, root: PathLike | None = None) -> Game:
    """The game may read what is under `root`, which is by default the folder that holds its entry."""
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"the path of a page, a script, a game's folder or a zip is needed here, not {source!r}")
    path = Path(source)
    with reading(path):
        path.stat()
    packed = path.suffix.lower() == ".zip" and not path.is_dir()
    folder = path if path.is_dir() else path.parent
    files = _zip(path) if packed else Folder(folder)
    entry = _entry_of(files) if packed or path.is_dir() else path.name
    if entry is None:
        fix = "pack one game's folder" if packed else "name the page or the script to start from"
        raise AssetError(f"{path}: there is no index.html, lone page or {WECHAT_CONFIG} in it", fix=fix)
    if entry.lower() in (WECHAT_CONFIG, WECHAT_ENTRY) and files.is_file(WECHAT_CONFIG):
        if not files.is_file(WECHAT_ENTRY):
            raise AssetError(f"{files.name(WECHAT_CONFIG)}: there is no {WECHAT_ENTRY} beside it")
        return Game(files, WECHAT_ENTRY, "wechat")
    if not entry.lower().endswith(PAGES + SCRIPTS):
        raise AssetError(f"{path}: this is not a game", fix=f"use a folder, or one of {', '.join(SUFFIXES)}")
    kind: Literal["page", "script"] = "page" if entry.lower().endswith(PAGES) else "script"
    if root is not None and not packed:
        if not folder.resolve().is_relative_to(Path(root).resolve()):
            raise UsageError(f"{path} is not under the root {root}", fix="name a folder that holds it")
        files, entry = Folder(Path(root)), (folder.resolve().relative_to(Path(root).resolve()) / entry).as_posix()
    return Game(files, entry, kind)


def _zip(path: Path) -> Files:
    from limner.container.zips import Zip

    return Zip(path)


def _is_wechat(files: Files) -> bool:
    return files.is_file(WECHAT_CONFIG) and files.is_file(WECHAT_ENTRY)


def _entry_of(files: Files) -> str | None:
    if _is_wechat(files):
        return WECHAT_ENTRY
    pages = [name for name in files.list("") if name.lower().endswith(PAGES)]
    index = next((files.spelling(name) for name in INDEXES if files.is_file(name)), None)
    return index or (pages[0] if len(pages) == 1 else WECHAT_CONFIG if files.is_file(WECHAT_CONFIG) else None)
