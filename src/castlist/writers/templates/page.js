for (const view of document.querySelectorAll(".view")) {
  let held = null;
  let lit = null;
  const rankAt = (element) => element.closest("[data-ranks]")?.dataset.ranks.split(" ")[0] ?? null;

  const light = (rank) => {
    if (rank === lit) return;
    lit = rank;
    for (const element of view.querySelectorAll(".lit")) element.classList.remove("lit");
    view.classList.toggle("following", rank !== null);
    if (rank === null) return;
    const card = view.querySelector(`button[data-ranks="${rank}"]`);
    view.style.setProperty("--lit", getComputedStyle(card).getPropertyValue("--hue"));
    for (const element of view.querySelectorAll(`[data-ranks~="${rank}"]`)) element.classList.add("lit");
  };

  const hold = (rank) => {
    held = rank;
    for (const card of view.querySelectorAll("button")) {
      card.setAttribute("aria-pressed", card.dataset.ranks === held);
    }
    light(held);
  };

  view.addEventListener("pointerover", (event) => light(held ?? rankAt(event.target)));
  view.addEventListener("focusin", (event) => light(held ?? rankAt(event.target)));
  view.addEventListener("pointerleave", () => light(held));
  view.addEventListener("focusout", () => light(held));
  view.addEventListener("click", (event) => {
    if (event.target.closest("a, search, .player")) return;
    const rank = rankAt(event.target);
    hold(rank === held ? null : rank);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && hold(null));
}
