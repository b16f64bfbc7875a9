"use strict";
// Show only the situations whose heading has every word that is typed, or that follows #find= in the address.
const box = document.getElementById("find");
const cards = [...document.querySelectorAll(".gc-situations .gc-card")];

function filter() {
  const parts = box.value.toLowerCase().replace(/\s*=\s*/g, "=").split(/[\s,]+/).filter(Boolean);
  for (const card of cards) {
    const heading = card.querySelector("b").textContent.toLowerCase().replace(/\s*=\s*/g, "=");
    const words = heading.split(/[\s,]+/);
    // A value must match whole, so that a=1 does not find a=12.
    card.hidden = !parts.every((part) => (/=./.test(part) ? words.includes(part) : heading.includes(part)));
  }
  const count = cards.filter((card) => !card.hidden).length;
  document.getElementById("found").textContent = `${count} of ${cards.length}`;
}

box.value = new URLSearchParams(location.hash.slice(1)).get("find") ?? "";
box.addEventListener("input", filter);
filter();
