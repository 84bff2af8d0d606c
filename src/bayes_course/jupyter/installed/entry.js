// JupyterLab loads an extension through this interface (webpack's "module federation"). Meeting it
// by hand spares the course a JavaScript build. The extension itself is studying/static/course.js.
(() => {
  let shared;
  const library = async (name) => (await Object.values(shared[name])[0].get())();
  const plugin = {
    id: "bayes-course:start-page",
    autoStart: true,
    activate(app) {
      const address = `${app.serviceManager.serverSettings.baseUrl}bayes-course/static/course.js`;
      import(address).then((course) => course.activate(app, library));
    },
  };
  (window._JUPYTERLAB ??= {})["bayes-course"] = {
    init: (scope) => void (shared = scope),
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
