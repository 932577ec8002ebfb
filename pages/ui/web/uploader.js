// Takes dropped or chosen files and folders, or a picture from the webcam, and hands them to page.js.
function receive({ data, parentElement }) {
  parentElement.querySelector(".box")?.remove();
  const box = add(parentElement, "div", { className: "box" });
  if (data.camera) return camera(parentElement, box, data);

  if (data.label) add(add(box, "p", { textContent: data.label }), "small", { textContent: data.hint });
  const isPhoto = data.kind === "photo";
  const input = add(box, "input", { type: "file", hidden: true, multiple: !isPhoto });
  const buttons = isPhoto ? ["Choose a photo"] : ["Choose files", "Choose a folder"];
  buttons.forEach((textContent, isFolder) =>
    add(box, "button", { textContent, onclick: () => Object.assign(input, { webkitdirectory: isFolder }).click() }),
  );
  input.onchange = () => {
    send(data, [...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
    input.value = ""; // so that the same files can be chosen again
  };
  box.ondragover = (event) => (event.preventDefault(), box.classList.add("over"));
  box.ondragleave = () => box.classList.remove("over");
  box.ondrop = (event) => {
    event.preventDefault();
    box.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    Promise.all(items.map((item) => filesIn(item.webkitGetAsEntry(), item.getAsFile()))).then(
      (found) => send(data, found.flat()),
      () => refuse("Some of those files could not be opened."),
    );
  };
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function refuse(cause) {
  eigencore.say(`${cause} Nothing was changed.`, { Dismiss: () => eigencore.say("") });
}

function send({ kind, megabytes }, files) {
  const size = Math.ceil(files.reduce((sum, [, file]) => sum + file.size, 0) / 2 ** 20);
  if (!files.length) refuse("There are no files in that.");
  else if (size > megabytes) refuse(`That is ${size} MB, and the limit is ${megabytes} MB.`);
  else eigencore.upload(kind, files);
}

// [path, file] for everything in a dropped file or folder. What is not from a disk has no entry.
async function filesIn(entry, file) {
  if (!entry) return [[file.name, file]];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const [reader, entries] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) entries.push(...batch);
  return (await Promise.all(entries.map(filesIn))).flat();
}

function camera(parent, box, data) {
  const video = add(box, "video", { autoplay: true, muted: true, playsInline: true });
  const button = add(box, "button", { textContent: "Take the photo", disabled: true });
  video.onplaying = () => (button.disabled = false);
  button.onclick = () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    canvas.toBlob((photo) => send(data, [["webcam.jpg", photo]]), "image/jpeg", 0.95);
  };
  // One stream lasts through redraws, since only the last of them is cleaned up.
  parent.stream ??= navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 1280 } });
  const stream = parent.stream.then(
    (opened) => (video.srcObject = opened),
    () => void (box.textContent = "No webcam could be opened. Allow it in the browser, or upload a photo."),
  );
  return () => stream.then((opened) => opened?.getTracks().forEach((track) => track.stop()));
}
