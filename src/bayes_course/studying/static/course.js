// Fill the start page's panels, and work their buttons. server_extension.py does what they ask.

import { OpenNotebooks } from "./open_notebooks.js";

const PANELS = ["standing", "carry", "start_over"]; // each is a <div class="bayes-NAME"> in the text
const A_UNIT = /(^|\/)(lessons|exercises\/[^/]+)\/\d\d-[^/]+\.ipynb$/;
const SETTLING = 300; // milliseconds after the last save, before progress is read again

export async function activate(app, library) {
  const { KernelAPI, ServerConnection } = await library("@jupyterlab/services");
  const { showDialog, Dialog } = await library("@jupyterlab/apputils");
  const { PathExt } = await library("@jupyterlab/coreutils");
  const settings = app.serviceManager.serverSettings;
  const notebooks = new OpenNotebooks(app, (id) => KernelAPI.restartKernel(id, settings));

  async function ask(what, query, request = {}) {
    const address = `${settings.baseUrl}bayes-course/${what}?${new URLSearchParams(query)}`;
    const response = await ServerConnection.makeRequest(address, request, settings);
    if (!response.ok) throw await ServerConnection.ResponseError.create(response);
    return response.json();
  }

  const contents = new WeakMap(); // of each panel, as last filled

  async function fill(panel, name) {
    const page = notebooks.pathOf(panel);
    if (!page) return;
    panel.classList.add("bayes-filled");
    const { html } = await ask(name, { page });
    if (html === contents.get(panel)) return;
    const status = panel.querySelector("[role=status]");
    contents.set(panel, html);
    panel.innerHTML = html;
    if (status) panel.querySelector(".bayes-box").append(status);
  }

  function fillPanels(which = "") {
    for (const name of PANELS) {
      for (const panel of document.querySelectorAll(`.bayes-${name}${which}`)) fill(panel, name);
    }
  }

  function fillNewPanels() {
    // A start page from version 1.0 has no panels, and needs this one to be offered the new page.
    for (const title of document.querySelectorAll(".jp-MarkdownOutput h1:not(.bayes-seen)")) {
      title.classList.add("bayes-seen");
      const isStart = notebooks.pathOf(title)?.endsWith("lessons/00-start-here.ipynb");
      if (isStart && !title.parentElement.querySelector(".bayes-standing")) {
        title.after(Object.assign(document.createElement("div"), { className: "bayes-standing" }));
      }
    }
    fillPanels(":not(.bayes-filled)");
  }

  let timer;
  function refreshPanels() {
    clearTimeout(timer);
    timer = setTimeout(fillPanels, SETTLING);
  }

  /** Ask whatever a button needs to know. Returns nothing if the learner backs out. */
  async function details(button) {
    if (button.dataset.bayes === "upload") {
      const file = await chooseFile();
      return file && { name: file.name, body: file };
    }
    const menu = button.parentElement.querySelector("select");
    if (menu && !menu.value) return void tell(button, `${menu.options[0].text} first.`);
    if (button.dataset.bayes === "start-over") {
      const answer = await showDialog({
        title: `Start ${menu.value} over?`,
        body: "Its exercises will be blank again. A copy of your attempt is kept.",
        buttons: [Dialog.cancelButton(), Dialog.warnButton({ label: "Make it blank" })],
      });
      return answer.button.accept && { name: menu.value };
    }
    return { name: menu?.value ?? button.dataset.file ?? "" };
  }

  async function press(button) {
    const page = notebooks.pathOf(button);
    const chosen = await details(button);
    if (!chosen) return;
    const status = tell(button, "Saving your open notebooks…");
    button.disabled = true;
    try {
      await notebooks.saveAll();
      const request = { method: "POST", body: chosen.body };
      const done = await ask(button.dataset.bayes, { page, name: chosen.name }, request);
      if (done.archive) download(done.archive);
      await notebooks.reload(done.changed);
      status.innerHTML = done.html;
      if (!status.isConnected) {
        // This page was itself reloaded.
        const { Widget } = await library("@lumino/widgets");
        showDialog({ body: new Widget({ node: status }), buttons: [Dialog.okButton()] });
      }
    } catch (error) {
      status.textContent =
        `That did not finish (${error.message}). Keep this page open, ` +
        "make sure that JupyterLab is still running, and try again.";
    } finally {
      button.disabled = false;
      refreshPanels();
    }
  }

  /** A link to a unit opens the notebook that has the work, even if that has been renamed. */
  async function follow(target) {
    // Outside a course's folder there is no answer, and the link is an ordinary one.
    const { path } = await ask("where", { page: target }).catch(() => ({ path: target }));
    if (path) return app.commands.execute("docmanager:open", { path });
    showDialog({ title: "That unit has not been handed out yet.", buttons: [Dialog.okButton()] });
  }

  /** The path that a link in a notebook leads to, if it is one of ours. */
  function targetOf(link) {
    const page = notebooks.pathOf(link);
    const href = link.getAttribute("href") ?? "";
    const files = `${settings.baseUrl}files/`; // JupyterLab rewrites the links that it draws
    if (page && link.closest(".bayes-filled")) {
      return PathExt.join(PathExt.dirname(page), decodeURIComponent(href));
    }
    const path = href.startsWith(files) && decodeURIComponent(href.slice(files.length).split("?")[0]);
    return path && !href.includes("#") && A_UNIT.test(path) && path;
  }

  function onClick(event) {
    const button = event.target.closest?.("button[data-bayes]");
    const link = event.target.closest?.("a");
    const target = link && targetOf(link);
    if (button) press(button);
    if (!target) return;
    event.preventDefault();
    event.stopPropagation();
    follow(target);
  }

  document.addEventListener("click", onClick, { capture: true });
  const href = new URL("course.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  new MutationObserver(fillNewPanels).observe(document.body, { childList: true, subtree: true });
  app.serviceManager.contents.fileChanged.connect(refreshPanels);
  app.shell.currentChanged?.connect(refreshPanels);
  window.addEventListener("focus", refreshPanels);
  fillNewPanels();
}

/** Show some words under a button, and return the element that holds them. */
function tell(button, words) {
  const box = button.closest(".bayes-box");
  box.querySelector("[role=status]")?.remove();
  const status = Object.assign(document.createElement("div"), { textContent: words });
  status.setAttribute("role", "status");
  return box.appendChild(status);
}

function chooseFile() {
  return new Promise((chosen) => {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.accept = ".zip,.ipynb";
    input.onchange = input.oncancel = () => chosen(input.files[0]);
    input.click();
  });
}

function download(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "my-work.zip" }).click();
}
