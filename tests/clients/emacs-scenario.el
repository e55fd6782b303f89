;;; emacs-scenario.el --- emacs --batch -l INIT -l emacs-scenario.el, in a copy of paper/  -*- lexical-binding: t -*-

(require 'eglot)

(defun sees (count)
  (let ((deadline (+ (float-time) 240)))
    (while (/= (length (flymake-diagnostics)) count)
      (when (> (float-time) deadline)
        (error "Expected %d findings, not %S" count (mapcar #'flymake-diagnostic-text (flymake-diagnostics))))
      (accept-process-output nil 0.1))))

(defun act-on (text title)
  "Choose the action whose title starts with TITLE, with point just within TEXT."
  (goto-char (point-min))
  (search-forward text)
  (backward-char)
  (let ((last-nonmenu-event ?\r) ; as from the keyboard, or the menu is a pop-up
        (completing-read-function
         (lambda (_prompt choices &rest _) (car (all-completions title choices)))))
    (eglot-code-actions (point) (point) nil t))
  ;; Emacs does this when it is idle, which in a batch it never is.
  (eglot--signal-textDocument/didChange))

(find-file "draft.tex")
(let ((eglot-sync-connect t)
      (eglot-connect-timeout 240))
  (call-interactively #'eglot))
(flymake-start)
(sees 3)
(act-on "quist2051" "Change to quist2015")
(sees 2)
(save-buffer)
(act-on "citep{}" "Dismiss")
(sees 1)
(setq-default eglot-workspace-configuration '(:citelsp (:ignore ["citation-unfinished"])))
(eglot-signal-didChangeConfiguration (eglot-current-server))
(sees 0)
