"""What the course adds to Jupyter's server. Nothing here touches a file outside a course's folder.

It makes a notebook from its original when it is asked for, so an update needs no command and no
restart. It also does the work of the start page's buttons.
"""

import asyncio
import base64
import os
from pathlib import Path
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.auth import authorized
from jupyter_server.base.handlers import APIHandler, FileFindHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import to_os_path, url_path_join
from tornado import web

from .. import course
from ..course import CourseError
from . import own_copies, work_archive
from .own_copies import HAS_BUTTONS, Done

WIDGET = "application/vnd.jupyter.widget-view+json"
_OURS = r"(?P<path>(?:/.*)?/(?:lessons|exercises(?:/\d\d-[^/.]+)?)(?:/[^/]+\.ipynb)?)"


class Contents(ContentsHandler):
    """Jupyter's own handler, for the folders of lessons and exercises and their notebooks."""

    @web.authenticated
    @authorized
    async def get(self, path: str = "") -> None:
        place = _on_disk(self, path)
        root = course.enclosing(place)
        if root and os.access(root, os.W_OK):
            own_copies.make_missing(root)
            original = course.originals(root).get(place)
            # Without its content, it is an open notebook asking whether it is safe to save.
            is_being_opened = self.get_query_argument("content", "1") == "1"
            if original and is_being_opened and not await self._is_open_already(path):
                own_copies.refresh(place, original)
        await ensure_async(super().get(path))

    async def _is_open_already(self, path: str) -> bool:
        sessions = await self.session_manager.list_sessions()
        return any(s["path"] == path.strip("/") and s["kernel"]["connections"] for s in sessions)


class Buttons(APIHandler):
    """Each request names the `page` that it comes from, which says which course is meant."""

    auth_resource = "contents"

    @web.authenticated
    @authorized
    async def get(self, panel: str) -> None:
        root, page = self._root_and_page()
        if panel == "where":
            self.finish({"path": self._where(root, page)})
        else:
            self.finish({"html": await asyncio.to_thread(_panel, panel, root, page)})

    def _where(self, root: Path, page: Path) -> str:
        """What a link to a notebook should open. Nothing, if it has not been handed out."""
        path = own_copies.where_the_work_is(root, page)
        if not path.exists() and (original := course.originals(root).get(path)):
            own_copies.refresh(path, original)
        return own_copies.name_of(_on_disk(self, ""), path) if path.exists() else ""

    @web.authenticated
    @authorized
    def post(self, action: str) -> None:
        """This blocks the server, so that no save can come between reading and writing a file."""
        from . import panels

        (root, page), archive = self._root_and_page(), b""
        try:
            if action == "download":
                archive = work_archive.pack(root)
                done = Done(
                    [f"Your browser is downloading `{work_archive.ARCHIVE}`. Keep it safe."]
                )
            else:
                done = self._change(action, root)
        except (CourseError, OSError) as error:
            done = Done([str(error)])
        top = _on_disk(self, "")
        self.finish(
            {
                "html": panels.render("done", page.parent, **vars(done)),
                "changed": [own_copies.name_of(top, path) for path in done.changed],
                "archive": base64.b64encode(archive).decode(),
            }
        )

    def _change(self, action: str, root: Path) -> Done:
        from .saved_work import restore_file

        name = self.get_query_argument("name", "")
        match action:
            case "start-over":
                return own_copies.start_over(root, course.choose(root / "exercises", [name])[0])
            case "bring-back":
                return own_copies.bring_back(root, name)
            case "correct":
                return own_copies.take_corrections(root)
            case "upload":
                return work_archive.unpack(root, name, self.request.body)
            case "restore-file" if (root / name).resolve().is_relative_to(root.resolve()):
                return restore_file(root, root / name)
        raise web.HTTPError(404)

    def _root_and_page(self) -> tuple[Path, Path]:
        page = _on_disk(self, self.get_query_argument("page"))
        root = course.enclosing(page)
        if not root or not root.is_relative_to(_on_disk(self, "")):
            raise web.HTTPError(404, "Start JupyterLab in the course's folder, or above it.")
        return root, page


def _panel(name: str, root: Path, page: Path) -> str:
    from . import panels, progress  # which import pandas, so a server with no course never does

    match name:
        case "standing":
            return panels.standing(root, page.parent, progress.survey_of_saved_checks(root))
        case "start_over":
            return panels.start_over(root, page.parent)
        case "carry":
            return panels.render(name, page.parent)
    raise web.HTTPError(404)


def _on_disk(handler: JupyterHandler, path: str) -> Path:
    top = handler.contents_manager.root_dir
    place = Path(os.path.abspath(to_os_path(path, top)))  # type: ignore[arg-type]
    if not place.is_relative_to(top):
        raise web.HTTPError(404)
    return place


def _keep_only_stills(model: dict[str, Any], path: str, contents_manager: Any) -> None:
    """A widget ends with its kernel, and would reopen as an error. Its still picture lasts."""
    if model.get("type") != "notebook" or not course.enclosing(
        Path(contents_manager.root_dir, path.strip("/"))
    ):
        return
    for cell in model["content"].get("cells", []):
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop(WIDGET, None)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    os.environ[HAS_BUTTONS] = "1"
    server.contents_manager.register_pre_save_hook(_keep_only_stills)
    static = {"path": str(Path(__file__).with_name("static")), "no_cache_paths": ["/"]}
    routes = [
        (url_path_join(server.base_url, "api/contents") + _OURS, Contents),
        (url_path_join(server.base_url, "bayes-course/static/(.*)"), FileFindHandler, static),
        (url_path_join(server.base_url, r"bayes-course/([\w-]+)"), Buttons),
    ]
    server.web_app.add_handlers(".*$", routes)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
