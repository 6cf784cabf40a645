// Appended to a report by tests/cli/report.rs. It uses the page as a reader would, and replaces the body with what it saw.
{
  const texts = (selector) => Array.from(document.querySelectorAll(selector), (node) => node.textContent);
  const column = (number) => texts(`#table tbody td:nth-child(${number})`);
  const click = (selector) => document.querySelector(selector).click();
  const seen = { count: byId("count").textContent };

  click("#table th:nth-child(4) button");
  seen.rising = column(4).map(Number);
  click("#table th:nth-child(4) button");
  click("#next");
  seen.falling = column(4).map(Number);
  seen.secondPage = byId("count").textContent;

  byId("filter").value = "50% É";
  byId("filter").dispatchEvent(new Event("input"));
  click("#table tbody tr");
  seen.chosen = [byId("name").textContent, ...texts("#legend span"), ...texts("#competitors td:nth-child(2)")];
  seen.curves = document.querySelectorAll("#curves svg path").length;

  // Loading a sound delays this event.
  addEventListener("load", () => {
    seen.seconds = byId("player").duration;
    seen.embedded = byId("player").src.startsWith("data:");
    seen.figures = Array.from(document.images, (image) => (image.naturalWidth > 0 ? image.alt : "broken"));
    document.body.textContent = `SEEN ${JSON.stringify(seen).replaceAll("<", "(").replaceAll(">", ")")} SEEN`;
  });
}
