const groups = document.querySelectorAll(".frame");
const slider = document.getElementById("slider");
const button = document.getElementById("play");
let timer = null;

function show(index) {
  slider.value = index;
  groups.forEach((group, each) => group.setAttribute("display", each === index ? "inline" : "none"));
}

function pause() {
  clearInterval(timer);
  timer = null;
  button.textContent = "Play";
}

slider.oninput = () => {
  pause();
  show(Number(slider.value));
};

button.onclick = () => {
  if (timer !== null) return pause();
  if (slider.value === slider.max) show(0);
  button.textContent = "Pause";
  timer = setInterval(() => {
    show(Number(slider.value) + 1);
    if (slider.value === slider.max) pause();
  }, 200);
};
