"""What meson installs works outside the checkout."""
import os
import re
import unittest

from harness import ARM, BALL, DATA, SANITIZED, SMALL, STAGE, Case

CLIENT = r"""
#include <keyrender/keyrender.h>
#include <locale.h>
#include <stdio.h>

int main(void) {
    setlocale(LC_ALL, "");
    kr_reporter silent = {0};
    kr_options *options = kr_options_create();
    kr_options_set(options, "in", "a.ray", silent);
    kr_options_set(options, "time", "0.5", silent);
    kr_options_set(options, "width", "64", silent);
    kr_options_set(options, "height", "48", silent);
    kr_options_set(options, "out", "client.bmp", silent);
    kr_project *project;
    kr_status status = kr_project_load(options, silent, &project);
    printf("%.1f", 0.5);
    return status != KR_OK ? status : kr_project_render(project, (kr_observer){0});
}
"""


@unittest.skipIf(SANITIZED, "a client would need the sanitizers too")
class Install(Case):
    def setUp(self):
        super().setUp()
        self.tool("meson", "install", "-C", os.environ["BUILD_FOLDER"], "--no-rebuild",
                  "--destdir", self.folder / "root")

    def installed(self, name):
        return next(path for path in (self.folder / "root").rglob(name) if path.is_file())

    def build_client(self, source):
        flags = self.tool("pkgconf", "--cflags", "--libs", "keyrender",
                          env={**os.environ, "PKG_CONFIG_SYSROOT_DIR": str(self.folder / "root"),
                               "PKG_CONFIG_PATH": str(self.installed("keyrender.pc").parent)})
        self.tool("cc", self.write("client.c", source), "-o", "client", *flags.decode().split())
        return {"LD_LIBRARY_PATH": str(self.installed("libkeyrender.so").parent)}

    def test_the_program_renders_the_installed_example(self):
        self.tool(self.installed("bin/keyrender"), "--in", self.installed("ray/scene.ray"),
                  "--fps", 1, "--quiet", *SMALL)
        self.assertEqual(self.probe("out/scene.mp4")["nb_read_frames"], "6")

    def test_the_manual_s_program_makes_a_film(self):
        page = (DATA.parent / "docs/library.md").read_text()
        self.write("scene.ray", ARM.replace("#joint_begin arm", "").replace("#joint_end", ""))
        self.tool("./client", env=self.build_client(re.search("```c\n(.*?)```", page, re.S)[1]))
        self.assertEqual(self.probe("film.mp4")["width"], 1280)

    def test_the_man_page_and_completion(self):
        page = self.tool("man", "--warnings", "-l", self.installed("keyrender.1")).decode()
        self.assertRegex(page, r"--shard I/N\s+only every Nth")
        script = f'. {self.installed("completions/keyrender")}; COMP_CWORD=$1; ' \
                 '_keyrender "$2" "$3" "$4"; echo "${COMPREPLY[@]}"'
        for position, word, previous, wanted in [(1, "co", "", "compare convert"),
                                                 (1, "--resu", "", "--resume"),
                                                 (2, "", "--wrap", "loop clamp"),
                                                 (2, "", "--in", "")]:
            got = self.tool("bash", "-c", script, "-", position, self.installed("bin/keyrender"),
                            word, previous)
            self.assertEqual(got.decode().strip(), wanted)

    def test_a_client_in_a_locale_with_decimal_commas_gets_the_same_picture(self):
        self.tool("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8")
        self.write("a.ray", STAGE + BALL.replace("1\n", "1.5000000000000000001\n"))
        printed = self.tool("./client", env={**self.build_client(CLIENT),
                                             "LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"})
        self.assertEqual(printed, b"0,5")
        self.assertEqual(self.read("client.bmp"), self.still("a.ray"))
