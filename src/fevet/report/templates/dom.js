"use strict";
const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from a dataset is ever parsed as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// A click, Enter or the space bar does the same.
function pressable(element, action) {
  element.tabIndex = 0;
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => {
    if (event.target !== element || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    action();
  });
}

// A text as searches compare it: without case, accents, spaces, and marks such as brackets.
const fold = (text) => text.normalize("NFD").toLowerCase().replace(/[\u0300-\u036f *()[\]⟨⟩+\-ˈˌʻ'’]/g, "");
