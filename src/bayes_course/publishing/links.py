"""Addresses that open a hosted copy of the course on its start page."""

from urllib.parse import quote, urlencode, urlsplit

from ..course import CourseError

START_PAGE = "lessons/00-start-here.ipynb"


def _host_and_path(repository: str) -> tuple[str, str]:
    address = urlsplit(repository)
    path = address.path.strip("/").removesuffix(".git")
    if address.scheme != "https" or not address.hostname or not path or address.username:
        raise CourseError("Give the repository's public address: https://HOST/OWNER/NAME")
    return address.hostname, path


def binder(repository: str, branch: str) -> str:
    """The address that opens the repository on mybinder.org."""
    host, path = _host_and_path(repository)
    known = {"github.com": f"gh/{path}", "gitlab.com": f"gl/{quote(path, safe='')}"}
    source = known.get(host, f"git/{quote(repository, safe='')}")
    query = urlencode({"urlpath": f"lab/tree/{START_PAGE}"})
    return f"https://mybinder.org/v2/{source}/{quote(branch, safe='')}?{query}"


def nbgitpuller(repository: str, branch: str, hub: str) -> str:
    """The address that copies the repository into a student's account on a JupyterHub."""
    _host_and_path(repository)
    repository = repository.rstrip("/")
    folder = repository.rpartition("/")[2]  # as nbgitpuller names it, with any .git
    query = {"repo": repository, "branch": branch, "urlpath": f"lab/tree/{folder}/{START_PAGE}"}
    site = hub.rstrip("/").removesuffix("/hub")
    return f"{site}/hub/user-redirect/git-pull?{urlencode(query)}"
