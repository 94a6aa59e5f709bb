// Checks the sign-in before leaving a page. With the service down, a browser would swap it for an error.
// Everything works without this script.

async function isSignedIn() {
  const answer = await fetch("signed-in").catch(() => null);
  if (answer && (await answer.text()) === "yes") return true;
  document.querySelector("dialog").showModal();
  return false;
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href^='./'], nav a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await isSignedIn()) location.assign(link.getAttribute("href"));
});

let checked = null;
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form === checked || form.method === "dialog") return;
  event.preventDefault();
  if (!(await isSignedIn())) return;
  checked = form;
  form.requestSubmit(event.submitter);
  checked = null;
});
