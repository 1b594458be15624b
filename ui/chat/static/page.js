// Runs once, as the switchboard's js_on_load. Gradio supplies trigger, props, upload and watch; page.py, actions.
// It only passes events on and moves the focus: all text is put into the page by the server's templates.

const one = (selector) => document.querySelector(selector);
const box = () => one(".composer textarea");
const isAnswering = () => Boolean(one('.thread[aria-busy="true"]'));
const showTab = (name) => one(`#views [role="tab"][data-tab-id="${name}"]`).click();
const focusBox = () => matchMedia("(hover: hover)").matches && box()?.focus(); // on a phone it raises the keyboard
let opener = null; // what opened the source panel, and gets the focus back

function confirmed({ confirm, verb }) {
  const dialog = one("#confirm");
  one("#confirm-question").textContent = confirm;
  one("#confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function copy(button) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(button.dataset.copy);
  } else {
    // Over plain HTTP from another machine, browsers offer only the old way.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", button.dataset.copy);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy");
  }
  const label = button.querySelector("span");
  label.textContent = "Copied";
  setTimeout(() => (label.textContent = "Copy"), 1500);
}

async function addFiles(files) {
  if (!files.length || !actions.includes("add_files")) return;
  showTab("library");
  const status = one("#upload-status");
  status.dataset.idle ??= status.textContent;
  const paths = [];
  try {
    for (const file of files) {
      status.textContent = `Uploading ${file.name}…`;
      paths.push((await upload(file)).path);
    }
    status.textContent = status.dataset.idle;
    trigger("add_files", { paths, ...Object.fromEntries(new FormData(one("#reading") ?? undefined)) });
  } catch {
    status.textContent = `${files[paths.length].name} could not be uploaded. Choose files, not folders, of up to 512 MB.`;
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  const { action, tab } = button?.dataset ?? {};
  closeMenus(action ? null : target);
  const unfold = one("[data-unfold]");
  unfold?.setAttribute("aria-expanded", button === unfold && unfold.ariaExpanded !== "true");
  if (tab) showTab(tab);
  if (button?.dataset.copy) copy(button);
  if (!action) return;
  const values = { ...button.dataset };
  if (values.confirm && !(await confirmed(values))) return;
  if (["cite", "read", "open_cell"].includes(action)) opener = button;
  if (["new_chat", "ask_about"].includes(action)) one('.modes [value="ask"]').click();
  if (["new_chat", "ask", "stop"].includes(action)) focusBox();
  if (action === "pick") button.setAttribute("aria-checked", button.ariaChecked !== "true"); // without waiting for the server
  if (action === "turn_page") one("#papers").scrollIntoView();
  trigger(action, values);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { action } = form.dataset;
  if (form.id === "reading") {
    event.preventDefault();
    one(".dropzone input").click();
  }
  if (!action) return;
  event.preventDefault();
  const values = Object.fromEntries(new FormData(form));
  if (action === "ask") {
    if (isAnswering() || !values.prompt.trim()) return;
    box().value = "";
  }
  form.closest("details")?.removeAttribute("open");
  trigger(action, values);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target === box() && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    if (box().value) box().form.requestSubmit();
  } else if (event.key === "Escape" && !one("#confirm").open) {
    if (one(".menu[open]")) closeMenus(null);
    else if (one(".source")) trigger("close_source");
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.hint) box().placeholder = target.dataset.hint;
  if (target.type === "search" && !target.value) target.form.requestSubmit();
  if (target.type === "file") addFiles([...target.files]).then(() => (target.value = ""));
});

// Files may be dropped or pasted anywhere on the page.
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  addFiles([...event.dataTransfer.files]);
});
document.addEventListener("paste", (event) => {
  if (!event.target.matches("input:not([type=file]), textarea")) addFiles([...event.clipboardData.files]);
});

watch("value", () => {
  const effects = JSON.parse(props.value);
  if (effects.show_tab) showTab(effects.show_tab);
  if (effects.show_tab === "chat") requestAnimationFrame(focusBox);
  if (effects.restore_draft) box().value = effects.restore_draft;
  if (effects.download) Object.assign(document.createElement("a"), { href: effects.download, download: "" }).click();
});

// Calls back when the server has put something else into the page at this place, or taken it out.
function follow(selector, identity, callback) {
  let last;
  new MutationObserver(() => {
    const found = one(selector);
    if (last !== (last = found ? identity(found) : undefined)) callback(found);
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}

follow(".composer", () => "there", focusBox);
follow("#table .waiting", () => "there", (started) => started && one("#table").scrollIntoView());
follow(".exchange:last-child", (exchange) => exchange.dataset.id, (exchange) => {
  one("#thread").scrollTop = exchange?.offsetTop ?? 0;
});
follow(".source", (source) => source.innerHTML, (source) => {
  if (!source) return document.activeElement === document.body && opener?.focus({ preventScroll: true });
  opener?.scrollIntoView({ block: "nearest" }); // the view beside the panel has become narrower
  source.focus({ preventScroll: true });
  source.scrollTop = 0;
  source.querySelector("mark")?.scrollIntoView({ block: "nearest" });
});

trigger("show_chat");
if (actions.includes("watch_import")) trigger("watch_import");
