// Shows each slider's value, and keeps it to its steps once it is touched.
// An untouched slider stands between two steps, where the server reads it as no answer.

const MOVING_KEYS = /^(Arrow|Page|Home$|End$)/;

function enhance(slider) {
  const input = slider.querySelector("input[type=range]");
  const reading = slider.querySelector(".reading strong");
  const prompt = slider.querySelector(".prompt");
  const clearButton = slider.querySelector("button.unset");

  function answer() {
    input.step = input.dataset.step; // which moves it to the nearest one
    input.removeAttribute("aria-valuetext");
    reading.textContent = input.value;
    slider.classList.add("answered");
  }

  function clear() {
    input.step = "any";
    input.value = input.dataset.start;
    input.setAttribute("aria-valuetext", prompt.textContent);
    reading.textContent = "";
    slider.classList.remove("answered");
  }

  input.addEventListener("input", answer);
  input.addEventListener("click", answer); // on the thumb, it answers with the middle
  input.addEventListener("keydown", (event) => {
    if (MOVING_KEYS.test(event.key) && !event.altKey && !event.metaKey) answer();
  });
  if (clearButton) {
    clearButton.hidden = false;
    clearButton.addEventListener("click", () => {
      clear();
      input.focus();
    });
  }

  slider.classList.add("scripted");
  if (input.valueAsNumber === Number(input.dataset.start)) clear();
  else answer();
}

document.querySelectorAll(".slider").forEach(enhance);
