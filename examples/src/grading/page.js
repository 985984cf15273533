let context, playing;
const decoded = new Map();

function soundOf(section) {
  if (!decoded.has(section)) {
    const text = atob(section.dataset.samples);
    const sound = context.createBuffer(1, Math.max(1, text.length / 2), Number(section.dataset.rate));
    const samples = sound.getChannelData(0);
    for (let at = 0; 2 * at < text.length; at++) {
      samples[at] = ((text.charCodeAt(2 * at + 1) << 24) | (text.charCodeAt(2 * at) << 16)) / 2 ** 31;
    }
    decoded.set(section, sound);
  }
  return decoded.get(section);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-start]");
  if (!button) return;
  context ??= new AudioContext();
  playing?.stop();
  if (button.classList.contains("playing")) return;
  playing = new AudioBufferSourceNode(context, { buffer: soundOf(button.closest("section")) });
  playing.onended = () => button.classList.remove("playing");
  playing.connect(context.destination);
  playing.start(0, Number(button.dataset.start), button.dataset.end - button.dataset.start);
  button.classList.add("playing");
});
