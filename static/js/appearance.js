// Puts the display preferences on <html>. It is a blocking script, so that no page flashes.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const { theme, fourColour, largeCards } = JSON.parse(localStorage.preferences ?? "{}");
    Object.assign(document.documentElement.dataset, {
      theme: theme === "dark" || (theme !== "light" && dark.matches) ? "dark" : "light",
      deck: fourColour ? "four-colour" : "two-colour",
      cards: largeCards ? "large" : "normal",
    });
  };
  apply();
  dark.addEventListener("change", apply);
  addEventListener("storage", apply);
  addEventListener("preferences", apply);
}
