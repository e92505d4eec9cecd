// Turns clicks, shortcuts and forms in panels into commands, and sends them to the server one at a time.
// `panel.py` describes the protocol. The module is evaluated once in each browser tab.

const RETRANSMIT_TIMEOUT_MS = 5000;
const TABLE_SELECTION_DELAY_MS = 400;
const COOKIE_ATTRIBUTES = `max-age=${365 * 24 * 3600}; path=/; samesite=strict`;
const KEY_ALIASES = { ARROWDOWN: "J", ARROWUP: "K" };

// The command queue

/** Functions that return the next command's fields, or nothing. Each is called when the page is up to date. */
const pendingCommands = [];
let inFlight = null;
let tableSelectionTimer = null;
let setComponentState, serverTabId;

function transmitCommand() {
  inFlight.sentAt = performance.now();
  setComponentState("command", { ...inFlight });
}

function sendNextCommand() {
  const panels = [...document.querySelectorAll(".os-panel")];
  if (inFlight && panels.every((panel) => panel.acknowledgedId === inFlight.id)) inFlight = null;
  while (!inFlight && !tableSelectionTimer && pendingCommands.length) {
    const fields = pendingCommands.shift()();
    if (!fields) continue;
    inFlight = { ...fields, id: crypto.getRandomValues(new Uint32Array(2)).join("-"), reviewer: sessionStorage.reviewer };
    transmitCommand();
  }
  document.body.ariaBusy = String(Boolean(inFlight || pendingCommands.length));
}

function enqueueCommand(getFields) {
  // A command that was sent while the connection was down is never acknowledged. The server ignores duplicates.
  if (inFlight && performance.now() - inFlight.sentAt > RETRANSMIT_TIMEOUT_MS) transmitCommand();
  pendingCommands.push(getFields);
  sendNextCommand();
}

const getSource = (element) => element.closest(".os-panel").source;
const createPickCommand = (element) => ({ ...getSource(element), value: JSON.parse(element.dataset.pick) });
const findShortcutButton = (shortcut) => document.querySelector(`.os-panel [aria-keyshortcuts="${CSS.escape(shortcut)}"]`);

/** Enqueues the command of `element` as it is on screen now. */
function activateElement(element) {
  if (element.disabled) return;
  if (element.dataset.dialog) return openDialog(element);
  const command = createPickCommand(element);
  enqueueCommand(() => command);
}

/** Enqueues the command of the button that has `shortcut` once the earlier commands have been handled. */
function deferShortcut(shortcut) {
  enqueueCommand(() => {
    const button = findShortcutButton(shortcut);
    return button && !button.disabled && createPickCommand(button);
  });
}

// Dialogs and forms

/** Opens the dialog without a round trip, so that no typed character can reach a shortcut. */
function openDialog(button) {
  const dialog = document.getElementById(button.dataset.dialog);
  const form = dialog.querySelector("form");
  const { key, caption } = button.closest("[data-key]").dataset;
  form.reset();
  form.elements.key.value = key;
  form.revision = getSource(button).revision;
  dialog.querySelector(".os-caption").textContent = caption;
  dialog.querySelector(".os-matches")?.replaceChildren();
  dialog.querySelector(".os-matches")?.removeAttribute("data-query");
  dialog.showModal();
}

function submitForm(form, match = getSelectedMatch(form, form.elements.query?.value)) {
  const value = { ...Object.fromEntries(new FormData(form)), match: match && JSON.parse(match.dataset.pick) };
  const command = { ...getSource(form), value };
  if (form.closest("dialog")) {
    form.closest("dialog").close();
    // Its target is in its fields, so it goes to the latest render, with the revision at which the dialog opened.
    enqueueCommand(() => ({ ...command, ...(form.isConnected && getSource(form)), revision: form.revision }));
  } else {
    enqueueCommand(() => command);
  }
}

/** Returns the highlighted search result in `container`, unless the results are for another text than `query`. */
function getSelectedMatch(container, query) {
  const list = container.querySelector(".os-matches");
  return list && list.dataset.query === query ? list.querySelector("[aria-current=true]") : null;
}

function requestMatches(input) {
  enqueueCommand(() => {
    const isCurrent = input.form.querySelector(".os-matches").dataset.query === input.value;
    return input.closest("dialog[open]") && !isCurrent && { ...getSource(input), value: { query: input.value } };
  });
}

// The reviewer's name belongs to the tab. The cookie only gives a new tab its initial name.

function saveReviewerCookie() {
  document.cookie = `ontosub-reviewer=${encodeURIComponent(sessionStorage.reviewer)}; ${COOKIE_ATTRIBUTES}`;
}

function setReviewer(name) {
  sessionStorage.reviewer = name;
  saveReviewerCookie();
  enqueueCommand(() => ({}));
}

// The keyboard

const isInTable = (event) => Boolean(event.target.closest("[data-testid=stDataFrame]"));

function consumeEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function handleShortcut(event) {
  const key = event.key.toUpperCase();
  if (document.querySelector("dialog[open], [role=dialog], [role=menu], [role=listbox]")) {
    if (/^\w$/.test(key)) consumeEvent(event);
    return;
  }
  if (key === "/") {
    consumeEvent(event);
    document.querySelector("[class*=st-key-search] input")?.focus();
    return;
  }
  // Some keyboard layouts need Shift for digits.
  const shortcut = event.shiftKey && /^[A-Z]$/.test(key) ? `Shift+${key}` : (isInTable(event) ? key : (KEY_ALIASES[key] ?? key));
  const button = findShortcutButton(shortcut);
  if (!button) return;
  consumeEvent(event);
  if (event.repeat && (inFlight || !("navigation" in button.dataset))) return;
  "deferred" in button.dataset ? deferShortcut(shortcut) : activateElement(button);
}

function handleTyping(event) {
  const picker = event.target.closest("[class*=st-key-picker], dialog");
  const matches = [...(picker?.querySelectorAll(".os-matches [data-pick]") ?? [])];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && matches.length) {
    consumeEvent(event);
    const nextIndex = (matches.findIndex((match) => match.ariaCurrent === "true") + step + matches.length) % matches.length;
    matches.forEach((match, index) => (match.ariaCurrent = String(index === nextIndex)));
  } else if (event.key === "Enter" && picker && !picker.matches("dialog")) {
    pickWhenLoaded(picker, event.target);
  } else if (event.key === "Enter" && event.target.matches("[popover] input")) {
    consumeEvent(event);
    event.target.blur();
    event.target.closest("[popover]").hidePopover();
  } else if (["Enter", "Escape"].includes(event.key) && !picker && event.target.closest("[class*=st-key-search]")) {
    event.target.blur();
  }
}

/** Picks the highlighted search result for the text of `input`, as soon as the results for that text are shown. */
function pickWhenLoaded(picker, input, query = input.value) {
  if (!picker.isConnected || input.value !== query) return;
  if (picker.querySelector(".os-matches")?.dataset.query === query) getSelectedMatch(picker, query)?.click();
  else addEventListener("ontosub:panelchange", () => pickWhenLoaded(picker, input, query), { once: true });
}

// The listeners

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A field in a dialog that has just closed keeps the focus until the next frame.
  const isTyping = event.target.matches("input, textarea") && event.target.getClientRects().length > 0;
  (isTyping ? handleTyping : handleShortcut)(event);
}, true);

addEventListener("click", (event) => {
  const element = event.target.closest(".os-panel :is(a, button, [data-pick])");
  if (!element || element.matches("a")) return;
  // The second click of a double click may hit a page that the first one has redrawn.
  if (event.detail > 1 && !("navigation" in element.dataset)) event.preventDefault();
  else if (element.matches("form [data-pick]")) submitForm(element.closest("form"), element);
  else if (element.matches("[data-navigation][aria-keyshortcuts]")) deferShortcut(element.ariaKeyShortcuts);
  else if (element.matches("[data-pick], [data-dialog]")) activateElement(element);
  else if (element.matches("[data-close]")) element.closest("dialog").close();
});

// Streamlit debounces a table's selection. A command must not reach the server before the selection that preceded it.
addEventListener("pointerup", (event) => {
  if (!isInTable(event)) return;
  clearTimeout(tableSelectionTimer);
  tableSelectionTimer = setTimeout(() => {
    tableSelectionTimer = null;
    sendNextCommand();
  }, TABLE_SELECTION_DELAY_MS);
}, true);

addEventListener("submit", (event) => {
  if (!event.target.closest(".os-panel")) return;
  event.preventDefault();
  submitForm(event.target);
});

addEventListener("input", ({ target }) => target.matches("dialog [name=query]") && requestMatches(target));
addEventListener("change", ({ target }) => target.matches("[name=reviewer]") && setReviewer(target.value));
addEventListener("pagehide", saveReviewerCookie);
addEventListener("ontosub:panelchange", sendNextCommand);

export default function ({ data: { reviewer, clientId, tabId }, setStateValue }) {
  setComponentState = setStateValue;
  // The server has new state for this tab after a page load, a long disconnection or a restart.
  if (tabId === serverTabId) return;
  serverTabId = tabId;
  document.cookie = `ontosub-client=${clientId}; ${COOKIE_ATTRIBUTES}`;
  sessionStorage.reviewer ??= reviewer;
  if (sessionStorage.reviewer !== reviewer) setReviewer(sessionStorage.reviewer);
}
