// Describing elements. Strings become text nodes, so nothing from a dataset is ever read as HTML.
import { h } from "./preact.js";

export { render } from "./preact.js";

/**
 * An element such as el("td.sound", { title: "a" }, "text"). The properties may be left out.
 * `marks` adds the classes whose values are true, and `commands` says what keys do in it.
 */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const given = children[0]?.constructor === Object ? children.shift() : {};
  const { marks = {}, commands, ...properties } = given;
  classes.push(...Object.keys(marks).filter((name) => marks[name]));
  if (classes.length) properties.class = classes.join(" ");
  if (commands) {
    properties.ref = (element) => {
      element.commands = commands;
      return () => delete element.commands; // The element may be used again for something else.
    };
  }
  return h(tag || "div", properties, ...children);
}

/** The address of a view, such as #/sets/12?word=7. */
export function address(view, id, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? null) !== null);
  const path = (id ?? null) === null ? "" : `/${encodeURIComponent(id)}`;
  return `#/${view}${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** The view that the address bar names, with its parameters. */
export function currentAddress(firstView) {
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id] = path.split("/");
  const asked = Object.fromEntries(new URLSearchParams(query));
  if (id !== undefined) asked.id = decodeURIComponent(id);
  return { name: name || firstView, asked };
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const gloss = (text) => (text ? `‘${text}’` : "");
export const tag = (text, title) => el("span.tag", { title }, text);

/** A proto-form or a proto-sound. One that is still fevet's guess never looks like a decided one. */
export const proto = (text, isGuess) => el("span.ipa.proto", { marks: { guess: isGuess } }, text);
export const protoForm = (set) => proto(set.proto_form, set.origin === "draft");
