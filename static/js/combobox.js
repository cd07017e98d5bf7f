// Suggests names as they are typed, in the ARIA combobox pattern.
"use strict";
{
  const { all, fold, make, on } = sennight;
  const COMBO = "input[data-options]";
  const SHOWN = 8;
  const parsed = new Map();
  let open = null; // { input, list, names, at, query }

  const optionsFor = (input) => {
    const id = input.dataset.options;
    const json = document.getElementById(id).dataset.names;
    if (parsed.get(id)?.json !== json) {
      const data = JSON.parse(json);
      const lists = Object.entries(Array.isArray(data) ? { "": data } : data);
      parsed.set(id, { json, lists: new Map(lists.map(([key, names]) => [fold(key), names.map((n) => [n, fold(n)])])) });
    }
    const { lists } = parsed.get(id);
    const key = input.dataset.by ? fold(sennight.value(input.form, input.dataset.by)) : "";
    return new Map([...((key && lists.get(key)) || []), ...(lists.get("") ?? [])]);
  };

  // An accent makes another name, as it does on the server.
  const same = (one, other) => one.trim().replaceAll("’", "'").localeCompare(other.trim().replaceAll("’", "'"), "en", { sensitivity: "accent" }) === 0;
  const isNew = (input) => Boolean(input.dataset.new && input.value.trim()) && ![...optionsFor(input).keys()].some((name) => same(name, input.value));

  // Best first: the very name, its beginning, a later word's beginning, and the middle of a word.
  const MID_WORD = 3;
  const search = (input, text) => {
    const query = fold(text);
    const atWord = new RegExp(`[^\\p{L}\\p{N}]${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`, "u");
    const rank = (name, plain) => (same(name, text) ? 0 : plain.startsWith(query) ? 1 : atWord.test(plain) ? 2 : MID_WORD);
    const found = [...optionsFor(input)].filter(([, plain]) => plain.includes(query));
    return found.map(([name, plain]) => [name, rank(name, plain)]).sort((a, b) => a[1] - b[1]).slice(0, SHOWN);
  };

  // Half a known name is not new yet: while the list is open, the highlighted line decides.
  const showNew = () => {
    for (const part of all("[data-when-new]")) {
      const input = part.closest("form").elements[part.dataset.whenNew];
      const fresh = open?.input === input && open.at >= 0 ? open.list.children[open.at].matches(".new") : isNew(input);
      part.hidden = part.disabled = !fresh;
    }
  };

  const close = () => {
    if (!open) return;
    open.list.remove();
    open.input.setAttribute("aria-expanded", "false");
    for (const name of ["aria-controls", "aria-activedescendant"]) open.input.removeAttribute(name);
    open = null;
  };

  const highlight = (at) => {
    open.at = at;
    [...open.list.children].forEach((option, index) => option.setAttribute("aria-selected", index === at));
    if (at >= 0) open.input.setAttribute("aria-activedescendant", open.list.children[at].id);
    showNew();
  };

  const suggest = (input, text) => {
    close();
    const found = search(input, text);
    const names = found.map(([name]) => name);
    const list = sennight.own(make("ul", "suggestions"));
    list.append(...names.map((name) => make("li", "", name)));
    if (text && isNew(input)) {
      names.push(text.trim());
      list.append(make("li", "new", `${input.dataset.new}: ${text.trim()}`));
    }
    if (!names.length) return;
    Object.assign(list, { role: "listbox", ariaLabel: "Suggestions" });
    [...list.children].forEach((option, index) => Object.assign(option, { role: "option", id: `${list.id}-${index}` }));
    (input.closest("label") ?? input).after(list);
    input.setAttribute("aria-expanded", "true");
    input.setAttribute("aria-controls", list.id);
    open = { input, list, names };
    // A box for new names completes nothing unasked, unless it is a quick one. No box takes the middle of a word.
    const takes = input.matches("[data-new]:not([data-quick])") ? 1 : MID_WORD;
    const otherwise = names.length > found.length ? found.length : -1;
    highlight(text.trim() && found[0]?.[1] < takes ? 0 : otherwise);
    list.scrollIntoView({ block: "nearest" });
  };

  const take = (at) => {
    const { input, names } = open;
    close();
    input.value = names[at];
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };

  const moveOn = (input) => {
    const later = [...input.form.elements].slice([...input.form.elements].indexOf(input) + 1);
    (sennight.missing(input.form) ?? later.find((c) => c.matches(":enabled") && c.tabIndex >= 0 && c.offsetParent))?.focus();
  };

  on("input", COMBO, (input, event) => event.isTrusted && suggest(input, input.value));
  on("click", COMBO, (input) => {
    if (open) return;
    input.select();
    suggest(input, "");
  });
  on("focusin", COMBO, (input) => open?.input !== input && close());
  // However the field is left, what is highlighted is what was meant: half a name must not become a new skill.
  const leave = () => {
    if (open?.at >= 0) take(open.at);
    close();
    showNew();
  };
  on("focusout", COMBO, () => document.hasFocus() && leave());
  on("click", "button", leave, true);
  on("htmx:configRequest", "form [hx-get]", (_, { detail }) => {
    if (open?.at >= 0) detail.parameters[open.input.name] = open.names[open.at];
    // A large group's empty boxes would make the address too long for a proxy.
    for (const [name, value] of [...detail.formData]) if (!value && name.startsWith("group:")) detail.formData.delete(name);
  });
  on("mousedown", ".suggestions", (_, event) => event.preventDefault());
  on("click", ".suggestions li", (option) => {
    const { input, list } = open;
    take([...list.children].indexOf(option));
    moveOn(input);
  });

  on("keydown", COMBO, (input, event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (!open) suggest(input, "");
      if (open) highlight(step < 0 && open.at <= 0 ? open.names.length - 1 : (open.at + step) % open.names.length);
    } else if (event.key === "Escape" && open) {
      event.preventDefault();
      close();
      showNew();
    } else if (event.key === "Tab" || event.key === "Enter") {
      if (open?.at >= 0) take(open.at);
      if (event.key === "Enter" && sennight.missing(input.form)) {
        event.preventDefault();
        moveOn(input);
      }
    }
  });

  showNew();
  for (const type of ["input", "sennight:morphed"]) document.addEventListener(type, showNew);
}
