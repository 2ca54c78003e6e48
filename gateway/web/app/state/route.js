// Addresses within the page: #/ is the library, #/service the installation, and #/books/ID/VIEW/ITEM a book.

/** @typedef {{book: string, view: string, item: string, query: URLSearchParams}} Route */

/** @returns {Route} */
export function currentRoute() {
  const [path, search] = location.hash.slice(2).split("?");
  const [first, ...rest] = path.split("/").map((step) => (/^\w[\w.-]*$/.test(step) ? step : ""));
  const [book, view, item] = first === "books" ? [rest[0], rest[1] || "manuscript", rest[2]] : ["", first, rest[0]];
  return { book: book ?? "", view, item: item ?? "", query: new URLSearchParams(search) };
}

/** @param {string} book @param {string} [view] @param {string} [item] @param {Record<string, string>} [query] */
export function linkTo(book, view = "manuscript", item = "", query = {}) {
  const search = String(new URLSearchParams(query));
  return `#/books/${book}/${view}${item && `/${item}`}${search && `?${search}`}`;
}

/** Follows a link, even to where the page already is. @param {string} link */
export function go(link) {
  if (link === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = link;
}
