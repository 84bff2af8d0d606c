// Save and reload the notebooks that are open: in this browser tab, and in any other.

const ROLL_CALL = 250; // milliseconds for the other tabs to say that they are saving
const LONGEST_SAVE = 30000;

export class OpenNotebooks {
  constructor(app, restartKernel) {
    this.app = app;
    this.restartKernel = restartKernel;
    this.tabs = new BroadcastChannel(`bayes-course ${app.serviceManager.serverSettings.baseUrl}`);
    this.saving = new Map(); // how to end the wait for each other tab
    this.waits = [];
    this.tabs.onmessage = ({ data }) => this.#hear(data);
  }

  /** The path of the notebook that an element is in. */
  pathOf(element) {
    return this.#documents().find((widget) => widget.node.contains(element))?.context.path;
  }

  /** Fails unless every unsaved edit has reached the disk. */
  async saveAll() {
    this.waits = [];
    this.tabs.postMessage({ save: true });
    await Promise.all([this.#saveHere(), new Promise((done) => setTimeout(done, ROLL_CALL))]);
    if ((await Promise.all(this.waits)).includes(false)) throw new Error("another tab is unsaved");
  }

  /** Show these files as they now are, with none of their old functions left in a kernel. */
  async reload(paths) {
    this.tabs.postMessage({ reload: paths });
    await this.#reloadHere(paths);
    const { sessions } = this.app.serviceManager;
    await sessions.refreshRunning();
    const stale = [...sessions.running()].filter((s) => s.kernel && paths.includes(s.path));
    for (const model of stale) {
      const open = this.#contexts().find((context) => context.path === model.path);
      if (open) await open.sessionContext.restartKernel();
      else await this.restartKernel(model.kernel.id);
    }
  }

  #documents() {
    return [...this.app.shell.widgets("main")].filter((widget) => widget.context);
  }

  #contexts() {
    return [...new Set(this.#documents().map((widget) => widget.context))];
  }

  #saveHere() {
    const unsaved = this.#contexts().filter((c) => c.model.dirty && c.contentsModel?.writable);
    return Promise.all(unsaved.map((context) => context.save()));
  }

  #reloadHere(paths) {
    for (const { context, content } of this.#documents()) {
      // Or its first cell would come back as the one being edited.
      if (paths.includes(context.path) && content.mode) content.mode = "command";
    }
    const changed = this.#contexts().filter((context) => paths.includes(context.path));
    return Promise.all(changed.map((context) => context.revert()));
  }

  async #hear({ save, reload, begun, ended, saved }) {
    if (reload) this.#reloadHere(reload);
    if (ended) this.saving.get(ended)?.(saved);
    if (begun) {
      const wait = new Promise((end) => {
        this.saving.set(begun, end);
        setTimeout(end, LONGEST_SAVE, false);
      });
      this.waits.push(wait);
    }
    if (save) {
      const id = Math.random();
      this.tabs.postMessage({ begun: id });
      const [{ status }] = await Promise.allSettled([this.#saveHere()]);
      this.tabs.postMessage({ ended: id, saved: status === "fulfilled" });
    }
  }
}
