// Calling the server. The token stays in the page's address, and nothing is stored in the browser.
const token = new URLSearchParams(location.search).get("token");

/** The server cannot be reached, or is no longer the one that served this page. */
export class Gone extends Error {}

async function post(name, values) {
  let response;
  try {
    response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { "X-Fevet-Token": token, "Content-Type": "application/json" },
      body: JSON.stringify(values),
    });
  } catch {
    throw new Gone("The server is gone. Run fevet.open again, and open the address that it prints.");
  }
  if (response.status === 403) {
    throw new Gone("The server was started anew. Open the new address that fevet.open has printed.");
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const call = async (name, values = {}) => (await post(name, values)).json();

export async function download(name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await post("export", { name })).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
