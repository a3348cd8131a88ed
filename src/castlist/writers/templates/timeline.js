{
  const video = document.querySelector("video");
  const timeline = document.querySelector(".timeline");
  const unplayable = document.querySelector("#unplayable");
  const duration = Number(timeline.dataset.duration);

  const seek = (event) => {
    const link = event.target.closest("[data-time]");
    const lane = event.target.closest(".lane")?.getBoundingClientRect();
    if (!link && !lane) return;
    event.preventDefault();
    event.stopPropagation();
    const share = lane && (event.clientX - lane.left) / lane.width;
    video.currentTime = link ? Number(link.dataset.time) : share * duration;
    video.scrollIntoView({ block: "nearest" });
  };
  document.addEventListener("click", seek, true);

  for (const change of ["timeupdate", "seeking"]) {
    video.addEventListener(change, () => {
      timeline.style.setProperty("--now", `${(100 * video.currentTime) / duration}%`);
    });
  }

  const judge = () => (unplayable.hidden = !video.error);
  for (const outcome of ["error", "loadedmetadata"]) video.addEventListener(outcome, judge);
  judge();
  unplayable.addEventListener("change", (event) => {
    video.src = URL.createObjectURL(event.target.files[0]);
  });
}
