"""Executed notebooks as Markdown pages, with numbered exhibits, their downloads, and links."""

import re
from collections import Counter
from html import escape

from dicemath._exhibits.display import MIME, Exhibit, html
from dicemath._publishing import exports
from dicemath._publishing.citation import Edition
from dicemath._publishing.execute import Notebook
from dicemath._text.errors import BuildError

# A link as JupyterLab follows it: to a notebook, an exhibit, or a file beside the notebook.
_LINK = re.compile(
    r"\[([^\[\]]*)\]\((?:([\w-]+\.csv)|(?=[\w#])(?:([\w-]+)\.ipynb)?(?:#([\w-]+))?)\)"
)
_KINDS = {"csv": "CSV", "tex": "LaTeX", "svg": "SVG", "png": "PNG"}


def copyable(text: str) -> str:
    return f'<div class="highlight wraps"><pre>{escape(text)}</pre></div>'


class Pages:
    """Collects the exhibits, files and findings of the pages given to it.

    With an `edition` it makes the book's pages; without, the parts of one page that stands alone.
    """

    def __init__(self, edition: Edition | None) -> None:
        self.edition = edition
        self.exhibits: dict[str, Exhibit] = {}
        self.files: dict[str, bytes] = {}  # by path on the site
        self.findings: list[tuple[str, str]] = []  # each sentence, and its exhibit's label
        self._counts = Counter[tuple[str, str]]()

    def exhibit(self, made: Exhibit, page: str, chapter: str, notebook: bool = True) -> str:
        label = made["label"]
        if label in self.exhibits:
            raise BuildError(
                f"{page}: the label {label!r} is already used in {self.exhibits[label]['page']}"
            )
        self._counts[chapter, made["kind"]] += 1
        name = f"{made['kind']} {chapter}.{self._counts[chapter, made['kind']]}"
        self.exhibits[label] = made | {"name": name, "page": page}
        links = []
        for file, content in exports.downloads(made).items():
            self.files[f"data/{file}"] = content
            kind = _KINDS.get(file.removeprefix(f"{label}."), file)
            links.append(f'<a href="data/{escape(file)}" download>{escape(kind)}</a>')
        links.append(f'<a href="#{label}" aria-label="Link to {name}">Link</a>')
        more = ""
        if self.edition:
            more = copyable(self.edition.text(f"{name}, “{label}”", f"{page}.html#{label}"))
            if notebook:
                link = f'<a href="downloads/{page}.ipynb" download>{page}.ipynb</a>'
                more += (
                    f"<p>Made by {link}. To make it "
                    f"again:</p>{copyable(f'dicemath remake {label}')}"
                )
            else:
                more += f"<p>Recorded, in a checkout, with:</p>{copyable('make bench RECORD=1')}"
            more = f"<details><summary>Cite or remake</summary>{more}</details>"
        return html(
            made, name, f"data/{label}.svg", f'<div class="tools">{" ".join(links)} {more}</div>'
        )

    def page(self, notebook: Notebook, name: str, chapter: str) -> str:
        """The prose and the outputs. The code goes in a fold at the end."""
        blocks, code, parameters = [], [], ""
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                blocks.append(source)
            elif "parameters" in cell["metadata"].get("tags", ()):
                parameters = source
            else:
                code.append(source)
            for data in (output["data"] for output in cell.get("outputs", ()) if "data" in output):
                own = data.get(MIME, {})
                if "label" in own:
                    blocks.append(self.exhibit(own, name, chapter))
                elif "text/markdown" in data:
                    blocks.append("".join(data["text/markdown"]))
                    self.findings += [(blocks[-1], own["finding"])] if own else []
                else:
                    raise BuildError(
                        f"{name}.ipynb has an output that is from neither say nor show"
                    )
        if self.edition:
            blocks += [
                '<div class="rerun">',
                f'**Run this page yourself.** Download <a href="downloads/{name}.ipynb" download>'
                f"{name}.ipynb</a>, and see [how to rerun it](downloads.md).",
                "<details><summary>Its parameters and code</summary>",
                *(f"```python\n{text}\n```" for text in (parameters, "\n\n".join(code))),
                "</details></div>",
            ]
        return "\n\n".join(blocks) + "\n"

    def linked(self, markdown: str, page: str, pages: list[str]) -> str:
        """With links as the site needs them. One with no text is given its exhibit's name."""

        def link(match: re.Match[str]) -> str:
            text, file, target, label = match.groups()
            if file:
                return f'<a href="downloads/{file}" download>{text}</a>'
            if label in self.exhibits:
                made = self.exhibits[label]
                place = f"{made['page']}.html" * (self.edition is not None and made["page"] != page)
                return f'<a href="{place}#{label}">{text or made["name"]}</a>'
            if label or target not in pages:
                raise BuildError(f"{page}: the link {match[0]} leads nowhere")
            return f'<a href="{target}.html">{text}</a>'

        return _LINK.sub(link, markdown)
