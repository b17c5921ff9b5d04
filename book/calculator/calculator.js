// The forms, the address and the worker. All arithmetic is the package's, in worker.js.
(() => {
  const { first, missing, wheel, faces } = JSON.parse(document.getElementById("calculator-data").textContent);
  const [root, answers, glance, status, progress, cancel] = ["tool", "answers", "glance", "status", "progress", "cancel"]
    .map((id) => document.getElementById(id));
  const forms = Object.fromEntries([...root.querySelectorAll("form")].map((form) => [form.dataset.name, form]));
  let name = "oathsworn";
  let worker, state, running, wanted, cards, timer; // state: loading, idle, busy or absent

  const fields = (which) => Object.keys(first[which].form).map((key) => [key, forms[which].elements.namedItem(key)]);
  const changed = () => fields(name).map(([key, field]) => [key, field.value]).filter(([key, value]) => value !== first[name].form[key]);

  function show(list) {
    answers.replaceChildren(...list.map(drawCard));
    glance.replaceChildren(...drawGlance(list));
  }

  function report(text) {
    if (text) status.textContent = text;
    progress.hidden = state !== "loading";
    cancel.hidden = state !== "busy";
    answers.ariaBusy = String(Boolean(wanted?.form));
  }

  function start() {
    state = "loading";
    worker = new Worker("calculator/worker.js", { type: "module" });
    worker.onerror = () => giveUp("its files could not be loaded");
    worker.onmessage = ({ data }) => {
      if (data.step) {
        progress.value = data.step;
        report(`Loading the engine: ${data.doing} (${data.step} of 3)…`);
      } else if (data.card) {
        if (running === wanted) show((cards = [...cards, data.card]));
      } else if (data.failed && state === "loading") {
        giveUp(data.failed);
      } else if (data.failed) {
        stop(`The engine stopped on this question: ${data.failed}`);
      } else {
        if (running === wanted) wanted = {};
        state = "idle";
        next();
      }
    };
    worker.postMessage({ wheel });
  }

  function giveUp(reason) {
    state = "absent";
    report(`The calculator cannot work out new answers: ${reason}. Its first answers and the look-up page still work.`);
    ask();
  }

  function stop(message) {
    worker.terminate();
    wanted = {};
    show([...cards, { heading: "No answer", error: message }]);
    start();
    report("Restarting the engine…");
  }

  function next() {
    if (state === "idle" && wanted.form) {
      [state, running, cards] = ["busy", wanted, []];
      worker.postMessage(running);
    }
    report({ idle: "Ready. The answers follow as you change the form.", busy: "Working…" }[state]);
  }

  function ask() {
    const form = Object.fromEntries(changed());
    const isFirst = !Object.keys(form).length;
    wanted = isFirst || state === "absent" ? {} : { name, form };
    // An answer to another question is never left standing as if it were this one's.
    if (isFirst) show(first[name].cards);
    else if (state === "absent") show([{ heading: "No answer", error: "This question needs the engine." }]);
    else if (state !== "idle") show([{ heading: "Waiting for the engine…" }]);
    next();
  }

  function edited() {
    const address = new URLSearchParams([["form", name], ...changed()]);
    history.replaceState(null, "", `#${address}`);
    for (const part of root.querySelectorAll("[data-colour]")) {
      const inUse = Number(forms.oathsworn.elements[part.dataset.colour].value) > 0;
      part.hidden = !inUse && !part.querySelector("input").value;
    }
    answers.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(ask, 150);
  }

  function choose(which) {
    name = which;
    for (const [key, form] of Object.entries(forms)) form.hidden = key !== name;
    for (const tab of root.querySelectorAll(".forms button")) tab.ariaPressed = String(tab.value === name);
  }

  function readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    choose(Object.hasOwn(forms, address.get("form")) ? address.get("form") : name);
    for (const [key, field] of fields(name)) {
      field.value = address.get(key) ?? first[name].form[key];
      if (field.selectedIndex < 0) field.value = first[name].form[key];
      if (address.has(key)) field.closest("details")?.setAttribute("open", "");
    }
    edited();
  }

  function button(label, text, action) {
    return make("button", { type: "button", ariaLabel: label, onclick: () => { action(); edited(); } }, text);
  }

  for (const input of root.querySelectorAll("input[data-least]")) {
    const step = (by) => { input.value = Math.max(Number(input.dataset.least), (parseInt(input.value, 10) || 0) + by); };
    const label = input.labels[0].textContent;
    const stepper = make("div", { className: "stepper" });
    input.inputMode = "numeric";
    input.replaceWith(stepper);
    stepper.append(button(`${label}: one less`, "−", () => step(-1)), input, button(`${label}: one more`, "+", () => step(1)));
  }

  for (const holder of root.querySelectorAll("[data-pile]")) {
    for (const [colour, sides] of Object.entries(faces)) {
      const id = `${holder.dataset.pile}-${colour}`;
      const input = make("input", { id, name: id, autocomplete: "off" });
      const edit = (change) => () => { input.value = change(input.value.split(/[\s,]+/).filter(Boolean)).join(","); };
      const keys = sides.map((side) => button(`${id}: add ${side}`, side, edit((list) => [...list, side])));
      keys.push(button(`${id}: undo`, "undo", edit((list) => list.slice(0, -1))));
      const part = make("div", { className: "wide" }, make("label", { htmlFor: id }, colour), input, make("div", { className: "keys" }, ...keys));
      part.dataset.colour = colour;
      holder.append(part);
    }
  }

  document.getElementById("file").addEventListener("change", async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    if (file.size > 1e6 || /\.(xlsx?|ods)$/i.test(file.name)) {
      wanted = {};
      return show([{ heading: "No answer", error: "Choose a CSV file of up to 1 MB, or copy the cells out of the spreadsheet and paste them." }]);
    }
    const bytes = new Uint8Array(await file.arrayBuffer());
    let text;
    try {
      text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8", { fatal: true }).decode(bytes);
    } catch {
      text = new TextDecoder("windows-1252").decode(bytes);
    }
    forms.any.elements.cells.value = text;
    forms.any.elements.name.value = file.name.replace(/\.[^.]*$/, "");
    edited();
  });

  for (const [key, form] of Object.entries(forms)) {
    for (const [field, input] of fields(key)) input.value = first[key].form[field];
    form.addEventListener("input", ({ target }) => target.type === "file" || edited());
    form.addEventListener("submit", (event) => event.preventDefault());
  }
  for (const tab of root.querySelectorAll(".forms button")) tab.addEventListener("click", () => { choose(tab.value); edited(); });
  cancel.addEventListener("click", () => stop("Cancelled."));
  addEventListener("hashchange", () => location.hash.includes("form=") && readAddress());

  readAddress();
  if (missing) giveUp(`this copy of the book was built without ${missing}`);
  else if (location.protocol === "file:") giveUp("a browser runs it only from a web server. Run “python -m http.server” in this folder");
  else start();
  ask();
})();
