// The loop of the page: ask the server for an edit, fetch the view, and draw it.
import { currentAddress } from "../../report/drawing/dom.js";
import { call, Gone } from "./server.js";

// How many milliseconds pass before the server is asked again whether anything is new.
const [PULSE_WHILE_WAITING, PULSE] = [150, 600];

export const app = {
  /** The server's last answer, and the address that it is for. */
  frame: null,
  address: null,
  /** The last edit made in this tab, or a `text` to show. */
  message: null,
  /** Why the server does not answer, if it does not. */
  gone: "",
  /** How many of the user's requests are under way. */
  busy: 0,
  /** Rules that are being typed, with the saved ones that they started from. */
  typedRules: null,
  /** Set by main.js. Its argument says whether the user has gone to another place. */
  draw: null,
};

let queue = Promise.resolve();
let drawnPlace = null;

/** Requests are made one after another, so that an older view never replaces a newer one. */
function inTurn(task) {
  const result = queue.then(task);
  queue = result.catch(() => {});
  return result;
}

/** Any view, for the ancestor that is being worked on. */
export const fetchView = (name, asked) =>
  call("view", { name, asked: { ancestor: app.frame?.ancestor ?? "", ...asked } });

async function load() {
  const hash = location.hash;
  const address = currentAddress("words");
  const typed = address.name === "laws" && app.typedRules ? { typed: app.typedRules.text } : {};
  try {
    app.frame = await fetchView(address.name, { ...address.asked, ...typed });
    app.gone = "";
  } catch (error) {
    if (error instanceof Gone) {
      app.gone = error.message;
      return false;
    }
    app.frame = { problem: error.message };
  }
  app.address = address;
  const isStillThere = hash === location.hash;
  if (isStillThere) pinAddress();
  const place = app.frame.start ? "start" : app.frame.view?.pending ? "waiting" : isStillThere ? location.hash : hash;
  const hasMoved = place !== drawnPlace;
  drawnPlace = place;
  return hasMoved;
}

/** The address names what is shown, so that an edit or a reload leaves the user there. */
function pinAddress() {
  const { frame, address } = app;
  let hash = location.hash || "#/words";
  if (frame.view?.id !== undefined && address.asked.id === undefined) {
    address.asked.id = String(frame.view.id);
    hash = hash.replace(/\/?(?=\?|$)/, `/${encodeURIComponent(frame.view.id)}`);
  }
  if (frame.ancestors?.length > 1 && address.asked.ancestor === undefined) {
    hash += `${hash.includes("?") ? "&" : "?"}ancestor=${encodeURIComponent(frame.ancestor)}`;
  }
  history.replaceState(null, "", hash);
}

/** Do something for the user, and then draw. The result is the error's message, or "". */
export function perform(task = () => {}) {
  app.busy += 1;
  document.body.setAttribute("aria-busy", true);
  return inTurn(async () => {
    let problem = "";
    if (app.message?.isError) app.message = null;
    try {
      await task();
    } catch (error) {
      problem = error.message;
      if (error instanceof Gone) problem = `That was not confirmed as saved. ${problem}`;
      app.message = { text: problem, isError: true };
    }
    const hasMoved = await load();
    app.busy -= 1;
    document.body.setAttribute("aria-busy", app.busy > 0);
    app.draw(hasMoved);
    return problem;
  });
}

/** Fetch what a dialog needs, and then open it. */
export const withView = (name, asked, use) =>
  perform(async () => {
    const { view, problem } = await fetchView(name, asked);
    if (problem) throw new Error(problem);
    use(view);
  });

/** `destination` may give the address to go to, from the edit that was made. */
export function edit(name, values = {}, destination = () => null) {
  const { revision } = app.frame;
  return perform(async () => {
    const step = await call("edit", { name, arguments: values, revision });
    app.message = step;
    const hash = destination(step);
    if (hash) history.pushState(null, "", hash);
  });
}

export function go(hash) {
  history.pushState(null, "", hash);
  drawnPlace = null;
  return perform();
}

export function say(text, isError = false) {
  app.message = { text, isError };
  app.draw(false);
}

/** Draw again, without holding up the user's keys. */
export const refresh = () => inTurn(async () => app.draw(await load()));

/** Notice the edits of other tabs, results from the background, and the end of the server. */
export async function watch() {
  const pulse = await call("pulse").catch(() => null);
  if (!app.busy && (!pulse || app.gone || pulse.stamp !== app.frame?.stamp)) await refresh();
  const isWaiting = !app.gone && !document.hidden && document.querySelector(".pending");
  setTimeout(watch, isWaiting ? PULSE_WHILE_WAITING : PULSE);
}
