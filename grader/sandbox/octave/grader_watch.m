function varargout = grader_watch(action, name, varargin)
  % 'begin' puts a stand-in before the function NAME, which notes each 'call'. 'take' returns those calls.
  persistent originals = struct() calls = cell(0, 2);
  mlock();
  switch action
    case 'begin'
      % A function that is defined at the prompt is found before any file, and after the student's own.
      if exist(name) == 103
        eval(regexprep(__get_cmdline_fcn_txt__(name), ['\<' name '\>'], ['grader_real_' name], 'once'));
        originals.(name) = str2func(['grader_real_' name]);
      elseif exist(name)
        originals.(name) = @(varargin) builtin(name, varargin{:});
      end
      grader_define(name, "[varargout{1:nargout}] = grader_watch('call', 'NAME', varargin{:})");
    case 'call'
      if rows(calls) < 100
        calls(end + 1, :) = {name, dbstack()};
      end
      if ~isfield(originals, name)
        error('Octave:undefined-function', '%s is not in Octave', name);
      end
      [varargout{1:nargout}] = originals.(name)(varargin{:});
    case 'take'
      varargout = {calls};
      calls = cell(0, 2);
  end
end
