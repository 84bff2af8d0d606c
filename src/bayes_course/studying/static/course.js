// Fill the start page's panels, and work their buttons. server_extension.py does what they ask.

import { OpenNotebooks } from "./open_notebooks.js";

const PANELS = ["standing", "carry", "start_over"]; // each is a <div class="bayes-NAME"> in the text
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

  async function fill(panel, name) {
    const page = notebooks.pathOf(panel);
    if (!page) return;
    panel.classList.add("bayes-filled");
    panel.innerHTML = (await ask(name, { page })).html;
  }

  function fillNewPanels() {
    for (const name of PANELS) {
      for (const panel of document.querySelectorAll(`.bayes-${name}:not(.bayes-filled)`)) {
        fill(panel, name);
      }
    }
  }

  let timer;
  function refreshStanding() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const panel of document.querySelectorAll(".bayes-standing")) fill(panel, "standing");
    }, SETTLING);
  }

  /** Ask whatever a button needs to know. Returns nothing if the learner backs out. */
  async function details(button) {
    if (button.dataset.bayes === "upload") {
      const file = await chooseFile();
      return file && { name: file.name, body: file };
    }
    if (button.dataset.bayes === "start-over") {
      const menu = button.closest(".bayes-box").querySelector("select");
      if (!menu.value) return void tell(button, "Choose a unit first.");
      const answer = await showDialog({
        title: `Start ${menu.value} over?`,
        body: "Its exercises will be blank again. A copy of your attempt is kept.",
        buttons: [Dialog.cancelButton(), Dialog.warnButton({ label: "Make it blank" })],
      });
      return answer.button.accept && { name: menu.value };
    }
    return { name: button.dataset.file ?? "" };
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
      // This page may itself have been reloaded, and the list of corrections is about to be.
      if (!status.isConnected || button.dataset.bayes === "correct") {
        const { Widget } = await library("@lumino/widgets");
        showDialog({ body: new Widget({ node: status }), buttons: [Dialog.okButton()] });
      }
    } catch (error) {
      status.textContent = `That did not finish (${error.message}). No work was lost.`;
    } finally {
      button.disabled = false;
      refreshStanding();
    }
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("button[data-bayes]");
    const link = event.target.closest?.(".bayes-filled a");
    if (button) press(button);
    if (link) {
      event.preventDefault();
      const target = decodeURIComponent(link.getAttribute("href"));
      const path = PathExt.join(PathExt.dirname(notebooks.pathOf(link)), target);
      app.commands.execute("docmanager:open", { path });
    }
  });

  const href = new URL("course.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  new MutationObserver(fillNewPanels).observe(document.body, { childList: true, subtree: true });
  app.serviceManager.contents.fileChanged.connect(refreshStanding);
  app.shell.currentChanged?.connect(refreshStanding);
  window.addEventListener("focus", refreshStanding);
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
